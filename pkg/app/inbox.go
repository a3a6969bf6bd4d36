package app

import "pawl/pkg/inbox"

// Inbox is the user's file of ideas.
func (a *App) Inbox() inbox.Inbox {
	return inbox.Inbox{Path: a.Config.Home.Inbox(), Repos: a.Config.RepoNames()}
}
