package wire

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"hyfa.dev/hyfa/core/risk"
	"hyfa.dev/hyfa/core/session"
	pb "hyfa.dev/hyfa/plugins/proto/hyfa/plugin/v1"
)

// Answers returns the message for a batch's answers or its error, and adds the models to the payload.
func (o *Outgoing) Answers(a session.Answers, err error) *pb.Answers {
	if err != nil {
		return &pb.Answers{Problems: EncodeError(err)}
	}
	return &pb.Answers{
		Models: Each(a.Models, o.model), Explanation: o.explanation(a.Explanation), Moments: Each(a.Moments, o.moments),
		Fits: Each(a.Fits, func(f risk.Fit) *pb.Fit {
			return &pb.Fit{
				Loglik: f.Loglik, Iterations: int64(f.Iterations), Unconverged: f.Unconverged,
				Warnings: Each(f.Warnings, validText), State: f.State,
			}
		}),
	}
}

// Answers is the inverse of Outgoing.Answers.
func (in *Incoming) Answers(message *pb.Answers) (session.Answers, error) {
	a := session.Answers{
		Models: Each(message.GetModels(), in.model), Explanation: in.explanation(message.GetExplanation()),
		Moments: Each(message.GetMoments(), in.moments),
		Fits: Each(message.GetFits(), func(f *pb.Fit) risk.Fit {
			return risk.Fit{
				Loglik: f.GetLoglik(), Iterations: int(f.GetIterations()), Unconverged: f.GetUnconverged(),
				Warnings: f.GetWarnings(), State: f.GetState(),
			}
		}),
	}
	return a, errors.Join(DecodeError(message.GetProblems()), in.err)
}

func (o *Outgoing) model(m *risk.Model) *pb.Model {
	message := &pb.Model{
		Assets: encodeIndexes(m.Assets), Factors: m.Factors,
		FactorCovariance: o.symmetric(m.FactorCovariance), Covariance: o.symmetric(m.Covariance),
	}
	if n := len(m.Specific); n > 0 {
		message.Specific = o.matrix(1, n, n, m.Specific)
	}
	if m.Exposures != nil {
		raw := m.Exposures.RawMatrix()
		message.Exposures = o.matrix(raw.Rows, raw.Cols, raw.Stride, raw.Data)
	}
	return message
}

func (in *Incoming) model(message *pb.Model) *risk.Model {
	m := &risk.Model{
		Assets: decodeIndexes(message.GetAssets()), Factors: message.GetFactors(),
		Exposures:        in.matrix(message.GetExposures()).Dense(),
		FactorCovariance: in.symmetric(message.GetFactorCovariance()), Covariance: in.symmetric(message.GetCovariance()),
	}
	if specific := in.matrix(message.GetSpecific()); specific.Rows == 1 {
		m.Specific = specific.Row(0)
	} else if specific.Rows > 1 {
		in.err = errors.Join(in.err, fmt.Errorf("the specific variances have %d rows, not 1", specific.Rows))
	}
	return m
}

func (o *Outgoing) explanation(e *risk.Explanation) *pb.Explanation {
	if e == nil {
		return nil
	}
	return &pb.Explanation{
		FactorReturns: o.padded(e.FactorReturns), Residuals: o.padded(e.Residuals), Alphas: e.Alphas, AlphaTs: e.AlphaTs,
	}
}

// explanation copies the matrices, since a plugin need not have padded them.
func (in *Incoming) explanation(message *pb.Explanation) *risk.Explanation {
	if message == nil {
		return nil
	}
	return &risk.Explanation{
		FactorReturns: in.matrix(message.GetFactorReturns()).Clone(), Residuals: in.matrix(message.GetResiduals()).Clone(),
		Alphas: message.GetAlphas(), AlphaTs: message.GetAlphaTs(),
	}
}

func (o *Outgoing) symmetric(s *mat.SymDense) *pb.Matrix {
	if s == nil {
		return nil
	}
	raw := s.RawSymmetric()
	return o.matrix(raw.N, raw.N, raw.Stride, raw.Data)
}

func (in *Incoming) symmetric(message *pb.Matrix) *mat.SymDense {
	m := in.matrix(message)
	if m.Rows != m.Cols {
		in.err = errors.Join(in.err, fmt.Errorf("a covariance is %d×%d, and must be square", m.Rows, m.Cols))
	}
	if m.Rows != m.Cols || m.Rows == 0 {
		return nil
	}
	var s mat.SymDense
	s.SetRawSymmetric(blas64.Symmetric{N: m.Rows, Stride: m.Stride, Data: m.Data, Uplo: blas.Upper})
	return &s
}
