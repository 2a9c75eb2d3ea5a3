package fingerprint

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Command adds a command's arguments, and its program if that is a wrapper script. Any other program is an interpreter,
// whose place differs between machines, or else the plugin, which answers for itself.
func (h *Hash) Command(command []string) {
	if len(command) == 0 {
		return
	}
	h.Text(h.script(command[0]))
	for _, argument := range command[1:] {
		if flag, value, ok := strings.Cut(argument, "="); ok && strings.HasPrefix(flag, "-") {
			h.Text(flag)
			argument = value
		}
		h.Word(argument)
	}
}

// script returns the text of a script after its #! line, which an installer may have written, or else nothing.
func (h *Hash) script(program string) string {
	name := filepath.Base(program)
	if strings.HasPrefix(name, "python") { // pyenv and its kin stand in for it with scripts
		return ""
	}
	if name == program {
		program, _ = exec.LookPath(program)
	} else if !filepath.IsAbs(program) {
		program = filepath.Join(h.dir, program)
	}
	file, err := os.Open(program)
	if err != nil {
		return "" // it has started, so it is a binary that may be run but not read
	}
	defer file.Close()
	lines := bufio.NewReader(file)
	if start, _ := lines.Peek(2); string(start) == "#!" {
		_, _ = lines.ReadString('\n')
	} else if ext := strings.ToLower(filepath.Ext(name)); ext != ".bat" && ext != ".cmd" {
		return ""
	}
	var text strings.Builder
	_, _ = lines.WriteTo(&text)
	return text.String()
}
