package engine

// Reply is the engine's answer to one call.
type Reply struct {
	Doc     string   `json:"doc"`
	Value   any      `json:"value"`
	Problem *Problem `json:"problem"`
}

// Brief is an element as errors and listings name it.
type Brief struct {
	ID      int    `json:"id"`
	Role    string `json:"role"`
	Name    string `json:"name"`
	Context string `json:"context"`
	Text    string `json:"text"`
	Hidden  bool   `json:"hidden"`
}

// Problem says why a call could not be answered. Its kinds are listed in src/problem.ts.
type Problem struct {
	Kind    string   `json:"kind"`
	Reason  string   `json:"reason"`
	Note    string   `json:"note"`
	Element *Brief   `json:"element"`
	Others  []Brief  `json:"others"`
	Options []string `json:"options"`
	Count   int      `json:"count"`
	Step    int      `json:"step"`
}
