"""The protocol: everything between the contract and gRPC."""
