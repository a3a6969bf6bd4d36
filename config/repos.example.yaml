# The repositories that Pawl may work on. `pawl repo add PATH` writes an entry for you.
# Write Windows paths plain or in 'single quotes': double quotes turn \t and \n into other characters.

repos:
  - name: calc              # what you type in the inbox: "calc: add square roots"
    path: ~/code/calc
    branch: main            # default: the branch checked out when the repo is added or first used
    verify_cmd: npm test    # required; run by the platform's shell; must exit 0 for a commit to land
    setup_cmd: npm ci       # once per workspace, again when a manifest or lock file changes
    copy: [.env]            # ignored files that the tests need; only check workspaces get them
    pass_env: [NPM_TOKEN]   # variables that setup_cmd and verify_cmd inherit
    verify_network: false   # true lets the tests out of the sandbox's own network
    serial_tests: false     # true if the suite cannot run twice at once (fixed ports, one database)
    weight: 1               # this repo's share of daily_target
    land: commit            # commit | approve | pr (a draft pull request; see docs/github.md)
    push: false             # false | true | approve; each run pushes Pawl's commits to the upstream, else origin
    unattended_pr: false    # true opens and updates pull requests without your approval
    issue_label: ""         # `pawl plan` takes the open GitHub issues with this label as ideas
    github: ""              # OWNER/NAME, when the repo's remotes do not say
