package secret

import (
	"bytes"
	"strings"
)

// Bounds on a shape's length, and so on what a stream holds back.
const (
	longestToken    = 8 << 10
	longestKey      = 16 << 10
	longestUserinfo = 256

	// A private key is lines of at least keyLine base64 characters, with at most keyGap bytes between them.
	keyLine = 40
	keyGap  = 160
)

// candidate is a place where a shape's prefix stands: from at to body.
type candidate struct {
	text     []byte
	at, body int
	final    bool // no more text will come
}

// span is what to mask; the zero span is nothing.
type span struct {
	start, end int
	undecided  bool
}

type shape func(candidate) span

type knownShape struct {
	prefixes string
	shape    shape
}

// knownShapes lists the keys that announce themselves. The gate's rules know many more, but at a
// thousandth of the speed that a stream needs.
func knownShapes() []knownShape {
	return []knownShape{
		{"ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", token(30, "_", nil)},
		{"glpat- glrt- gldt- glptt- GOCSPX- dckr_pat_ pypi-AgE", token(20, "_-.", nil)},
		{"xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xapp-", token(20, "-", hasDigit)},
		{"sk_live_ sk_test_ rk_live_ rk_test_ whsec_ shpat_ dop_v1_ AGE-SECRET-KEY-", token(20, "", nil)},
		{"AIza ya29.", token(35, "_-", nil)},
		{"AKIA ASIA", word(token(16, "", isAccessKeyID))},
		{"sk-ant- sk-proj- sk-svcacct- sk-admin- sk-or-v1-", word(token(20, "_-", nil))},
		{"sk- npm_ hf_ gsk_ xai- pplx- lin_api_", word(token(30, "", nil))},
		{"SG.", word(token(66, "_-.", hasDigit))},
		{"eyJ", word(token(40, "_-.", isSignedToken))},
		{"-BEGIN", privateKey},
		{"://", urlPassword},
	}
}

// run returns the end of the letters, digits and extra characters from the body on.
func (c candidate) run(extra string, limit int) (end int, undecided bool) {
	for end = c.body; end < c.body+limit; end++ {
		if end == len(c.text) {
			return end, !c.final
		}
		if char := c.text[end]; !isAlphanumeric(char) && strings.IndexByte(extra, char) < 0 {
			break
		}
	}
	return end, false
}

func token(shortest int, extra string, accept func(body []byte) bool) shape {
	return func(c candidate) span {
		end, undecided := c.run(extra, longestToken)
		if undecided || end-c.body < shortest || accept != nil && !accept(c.text[c.body:end]) {
			return span{undecided: undecided}
		}
		return span{start: c.at, end: end}
	}
}

// word keeps a shape from matching inside a name, as "sk-" would in "task-".
func word(inner shape) shape {
	return func(c candidate) span {
		if c.at == 0 {
			return inner(c)
		}
		before := c.text[c.at-1]
		// A JSON escape such as \n and a terminal colour such as [0m end in a letter.
		escape := c.at > 1 && (c.text[c.at-2] == '\\' || before == 'm' && isDigit(c.text[c.at-2]))
		if isAlphanumeric(before) && !escape {
			return span{}
		}
		return inner(c)
	}
}

func hasDigit(body []byte) bool { return bytes.ContainsAny(body, "0123456789") }
func isAccessKeyID(body []byte) bool {
	return len(body) == 16 && bytes.Equal(body, bytes.ToUpper(body))
}

// isSignedToken accepts a JSON web token, and a run too long to measure.
func isSignedToken(body []byte) bool {
	return bytes.Count(body, []byte(".")) >= 2 || len(body) == longestToken
}

// urlPassword masks the user and password of a URL, unless the password is a plain word.
func urlPassword(c candidate) span {
	end, undecided := c.run(":%-._~!*+=$&", longestUserinfo)
	if undecided || end-c.body == longestUserinfo || end == len(c.text) || c.text[end] != '@' {
		return span{undecided: undecided}
	}
	_, password, _ := strings.Cut(string(c.text[c.body:end]), ":")
	if isPlain(password) || password[0] == '$' {
		return span{}
	}
	return span{start: c.body, end: end}
}

// privateKey masks a PEM private key however its lines are quoted or prefixed, and also one that is cut off.
// Code that only names the header is left alone.
func privateKey(c candidate) span {
	labelEnd, undecided := c.run(" ", 64)
	if undecided || !bytes.Contains(c.text[c.body:labelEnd], []byte("PRIVATE KEY")) {
		return span{undecided: undecided}
	}
	const dashes = "-----"
	start := labelEnd + len(dashes)
	lastLine, run := start, 0
	for i := start; i < start+longestKey && i-run-lastLine < keyGap; i++ {
		if i+len(dashes) > len(c.text) && !c.final {
			return span{undecided: true}
		}
		if i >= len(c.text) {
			break
		}
		if bytes.HasPrefix(c.text[i:], []byte(dashes)) {
			if lastLine > start {
				lastLine = i // takes in the short last line
			}
			break
		}
		if run++; !isAlphanumeric(c.text[i]) && strings.IndexByte("+/=", c.text[i]) < 0 {
			run = 0
		}
		if run >= keyLine {
			lastLine = i + 1
		}
	}
	if lastLine == start {
		return span{}
	}
	return span{start: start, end: lastLine}
}

func isDigit(char byte) bool        { return '0' <= char && char <= '9' }
func isAlphanumeric(char byte) bool { return isDigit(char) || 'a' <= char|0x20 && char|0x20 <= 'z' }
