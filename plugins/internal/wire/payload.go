package wire

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"

	"google.golang.org/grpc/mem"

	"hyfa.dev/hyfa/core/kernel"
	"hyfa.dev/hyfa/internal/floatbytes"
	pb "hyfa.dev/hyfa/plugins/proto/hyfa/plugin/v1"
)

// ChunkSize is the most payload that one message carries, well below any gRPC implementation's limit.
const ChunkSize = 1 << 20

// Outgoing gathers the numbers of one message's matrices, without copying them yet.
type Outgoing struct {
	pieces [][]byte
	size   int
}

// Size returns the payload's length in bytes.
func (o *Outgoing) Size() int { return o.size }

// matrix adds rows·stride numbers. gonum's views may end at the last column, short of a whole stride.
func (o *Outgoing) matrix(rows, cols, stride int, data []float64) *pb.Matrix {
	message := &pb.Matrix{Rows: int64(rows), Cols: int64(cols), Stride: int64(stride), Offset: int64(o.size / 8)}
	data = data[:min(len(data), rows*stride)]
	o.pieces = append(o.pieces, floatbytes.Bytes(data), make([]byte, 8*(rows*stride-len(data))))
	o.size += 8 * rows * stride
	return message
}

func (o *Outgoing) padded(m kernel.Matrix) *pb.Matrix {
	return o.matrix(m.Rows, m.Cols, m.Stride, m.Data)
}

// Pieces returns the payload, in parts that must not be changed.
func (o *Outgoing) Pieces() net.Buffers { return slices.Clone(o.pieces) }

// Send calls send for each chunk, and at least once. The message with the last chunk must carry the body.
// A chunk lasts only until send returns.
func (o *Outgoing) Send(send func(payload *pb.Payload, last bool) error) error {
	buffers := o.Pieces()
	room := mem.DefaultBufferPool().Get(min(o.size, ChunkSize))
	defer mem.DefaultBufferPool().Put(room)
	for left := o.size; ; left -= ChunkSize {
		chunk := (*room)[:min(left, ChunkSize)]
		if _, err := io.ReadFull(&buffers, chunk); err != nil {
			return err
		}
		last := left <= ChunkSize
		if err := send(&pb.Payload{Chunk: chunk, Size: int64(o.size)}, last); err != nil || last {
			return err
		}
	}
}

// Incoming gathers the payload of one message, and then serves its matrices as views.
type Incoming struct {
	bytes []byte
	err   error // about the matrices that did not fit
}

// Gather receives messages up to one that has a body, and returns that with their payload.
func Gather[Message interface{ GetPayload() *pb.Payload }](
	receive func() (Message, error), hasBody func(Message) bool,
) (*Incoming, Message, error) {
	for in := new(Incoming); ; {
		message, err := receive()
		if err != nil {
			return nil, message, err
		}
		if in.Add(message.GetPayload()); hasBody(message) {
			return in, message, nil
		}
	}
}

// Add takes the next chunk.
func (in *Incoming) Add(p *pb.Payload) {
	const largestPlausible = 1 << 33
	switch size := p.GetSize(); {
	case in.bytes != nil:
		in.bytes = append(in.bytes, p.GetChunk()...)
	case size > int64(len(p.GetChunk())) && size < largestPlausible:
		in.bytes = append(make([]byte, 0, size), p.GetChunk()...)
	default:
		in.bytes = p.GetChunk()
	}
}

// ReadFile takes the payload from the file or pipe that it names, into memory that suits the kernel.
func (in *Incoming) ReadFile(p *pb.Payload) error {
	file, err := os.Open(p.GetFile())
	if err != nil {
		return err
	}
	defer file.Close()
	in.bytes = floatbytes.Bytes(kernel.NewMatrix(1, int(p.GetSize()/8)).Row(0))
	_, err = io.ReadFull(file, in.bytes)
	return err
}

// matrix returns a view, which has padding only if the sender gave it some.
func (in *Incoming) matrix(m *pb.Matrix) kernel.Matrix {
	available := int64(len(in.bytes) / 8)
	rows, cols, stride, offset := m.GetRows(), m.GetCols(), m.GetStride(), m.GetOffset()
	if min(rows, cols, offset) < 0 || stride < cols || offset > available || rows > (available-offset)/max(stride, 1) {
		in.err = errors.Join(in.err, fmt.Errorf("a matrix of %d×%d, with stride %d at offset %d, "+
			"does not fit its payload of %d numbers", rows, cols, stride, offset, available))
		return kernel.Matrix{}
	}
	data := floatbytes.Floats(in.bytes[8*offset : 8*(offset+rows*stride)])
	return kernel.Matrix{Rows: int(rows), Cols: int(cols), Stride: int(stride), Data: data}
}
