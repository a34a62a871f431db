package preview

import "dsh-dbhub-live/internal/capture"

// OfLoad is the preview of a load, whose rows are known. A yes holds it to its count and to the fingerprint.
func OfLoad(effect *Effect, verdict capture.Verdict, fingerprint string) Preview {
	step := &Step{Number: 1, Effects: []*Effect{effect}}
	step.judge(verdict)
	shown := Extent{effect.Rows.N, effect.Rows.N}
	return Preview{Steps: []*Step{step}, Limits: Limits{0: {Shown: shown}}, Fingerprint: fingerprint}
}
