package secret

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/zricethezav/gitleaks/v8/config"
	"github.com/zricethezav/gitleaks/v8/detect"
)

// Hit is a secret that Scan found. It does not carry the secret.
type Hit struct {
	Line int // counted from 1
	Rule string
}

// Scan applies the default rules of gitleaks to a file's text, and returns the hits in line order.
// Nothing that an agent could write turns it off: neither gitleaks:allow comments nor a repo's own configuration.
func Scan(path, text string) []Hit {
	var hits []Hit
	lower := strings.ToLower(text)
	for _, rule := range rules() {
		if !rule.mayMatch(path, text, lower) {
			continue
		}
		//nolint:staticcheck // Detect takes no other type
		for _, finding := range rule.detector().Detect(detect.Fragment{FilePath: path, Raw: text, StartLine: 1}) {
			hits = append(hits, Hit{Line: max(1, finding.StartLine), Rule: finding.RuleID})
		}
	}
	slices.SortFunc(hits, func(a, b Hit) int {
		// The catch-all rule comes after the one that names the key.
		return cmp.Or(a.Line-b.Line, strings.Count(a.Rule, "generic")-strings.Count(b.Rule, "generic"), cmp.Compare(a.Rule, b.Rule))
	})
	return slices.Compact(hits)
}

// rule is built in stages, because building all of gitleaks costs more than the rest of a small task's gate:
// its pattern once a keyword occurs, and its detector, with the allow-lists, once the pattern matches.
type rule struct {
	keywords      []string
	path, pattern func() *regexp.Regexp
	detector      func() *detect.Detector
}

func (r rule) mayMatch(path, text, lower string) bool {
	if len(r.keywords) > 0 && !slices.ContainsFunc(r.keywords, func(word string) bool { return strings.Contains(lower, word) }) {
		return false
	}
	return r.path().MatchString(path) && r.pattern().MatchString(text)
}

var rules = sync.OnceValue(func() []rule {
	var all config.ViperConfig
	if err := toml.Unmarshal([]byte(config.DefaultConfig), &all); err != nil {
		panic(err) // the text is compiled in
	}
	global := all.AllowList //nolint:staticcheck // the default rules still use it
	// gitleaks skips any file that is named like its own configuration.
	global.Paths = slices.DeleteFunc(global.Paths, func(path string) bool { return strings.HasPrefix(path, "gitleaks") })
	all.Allowlists = append(all.Allowlists, global)
	shared := sync.OnceValue(func() config.Config { return translate(config.ViperConfig{Allowlists: all.Allowlists}) })

	list := make([]rule, len(all.Rules))
	for i, source := range all.Rules {
		list[i] = rule{
			keywords: slices.Clone(source.Keywords), // in lower case already
			path:     lazyPattern(source.Path),
			pattern:  lazyPattern(source.Regex),
			detector: sync.OnceValue(func() *detect.Detector {
				one := translate(config.ViperConfig{Rules: all.Rules[i : i+1]})
				one.Allowlists = shared().Allowlists
				detector := detect.NewDetector(one)
				detector.IgnoreGitleaksAllow = true
				return detector
			}),
		}
	}
	return list
})

// lazyPattern leaves off the optional lead-in that most rules have, which changes the extent of a match
// but not whether there is one, and takes most of the time.
func lazyPattern(source string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp {
		if rest, found := strings.CutPrefix(source, `(?i)[\w.-]{0,50}?`); found {
			source = "(?i)" + rest
		}
		return regexp.MustCompile(source)
	})
}

func translate(source config.ViperConfig) config.Config {
	translated, err := source.Translate()
	if err != nil {
		panic(err) // the rules are compiled in
	}
	return translated
}
