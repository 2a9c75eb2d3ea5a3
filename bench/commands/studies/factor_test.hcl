factor_test "styles" { cost = 0.001 }
