package config

// Notify says where notifications go.
type Notify struct {
	// Ntfy is a topic's URL, which is a secret. Empty sends nothing.
	Ntfy string `yaml:"ntfy"`
}
