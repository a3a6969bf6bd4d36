package forge

import (
	"slices"

	"pawl/pkg/config"
	"pawl/pkg/git"
)

// Place is a repository on GitHub, and the remote by which a checkout reaches it.
type Place struct {
	Slug
	Remote string
}

// Places lists where a checkout is on GitHub, origin first. The entry's `github` key outranks its remotes.
func Places(settings config.GitHub, entry config.Repo, repo *git.Repo) []Place {
	var places []Place
	remotes := repo.Addresses()
	for _, address := range remotes {
		if slug, ok := SlugOfRemote(settings.APIURL, address.URL); ok {
			places = append(places, Place{slug, address.Remote})
		}
	}
	named, ok := ParseSlug(entry.GitHub)
	if !ok {
		return places
	}
	if i := slices.IndexFunc(places, func(p Place) bool { return p.Is(named) }); i >= 0 {
		return places[i : i+1]
	}
	place := Place{Slug: named}
	if len(remotes) > 0 {
		place.Remote = remotes[0].Remote
	}
	return []Place{place}
}

// Repository is the issues and pull requests of one repository.
type Repository struct {
	Slug  Slug
	paced *Paced
}

// Repository makes no request.
func (p *Paced) Repository(slug Slug) *Repository { return &Repository{Slug: slug, paced: p} }
