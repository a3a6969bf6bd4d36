package schedule

import (
	"context"
	"html"

	"pawl/pkg/plain"
)

// KeepAwake asks the system not to go to sleep by itself, until the returned function is called or Pawl dies.
func KeepAwake() (release func()) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		stayAwake(ctx)
	}()
	return func() {
		cancel()
		<-done
	}
}

// balloon reads its text from the environment, so that none of it is ever parsed as script.
const balloon = `Add-Type -AssemblyName System.Windows.Forms, System.Drawing; ` +
	`$icon = New-Object System.Windows.Forms.NotifyIcon; $icon.Icon = [System.Drawing.SystemIcons]::Warning; $icon.Visible = $true; ` +
	`$icon.ShowBalloonTip(15000, $env:PAWL_TITLE, $env:PAWL_BODY, 'Warning'); Start-Sleep 15; $icon.Dispose()`

// ShowOnDesktop puts up a notification in the manner of the named system.
func ShowOnDesktop(ctx context.Context, goos, title, body string) error {
	body = plain.Clip(plain.Line(body), 250) // the most that Windows shows
	switch goos {
	case "windows":
		return tool(ctx, []string{"PAWL_TITLE=" + title, "PAWL_BODY=" + body}, "powershell", "-NoProfile", "-NonInteractive", "-Command", balloon)
	case "darwin":
		return tool(ctx, nil, "osascript", "-e", "on run argv", "-e", "display notification (item 2 of argv) with title (item 1 of argv)", "-e", "end run", title, body)
	}
	// The body is markup there.
	return tool(ctx, nil, "notify-send", "--app-name=Pawl", "--urgency=critical", "--", title, html.EscapeString(body))
}
