# Pawl's limits. These are the defaults: a key that you delete keeps the value shown here.

daily_target: 30            # planned commits a day; runway = waiting tasks / daily_target
max_daily_commits: 40       # hard ceiling over all runs
runway_days: 3              # milestones are split into tasks while runway is below this
work_hours: "07:00-23:00"   # or "always"; may cross midnight; `pawl run --now` ignores it

parallel: 4                 # tasks being implemented at once
test_parallel: 0            # test runs at once; 0 = the number of cores
max_attempts: 3             # failed attempts before a task parks

timeouts:
  agent: 15m                # one agent call
  silence: 5m               # an agent that prints nothing
  linger: 10s               # an agent that has answered but not exited
  verify: 10m               # one run of verify_cmd
  supervise: 10m            # a supervised tool call that nobody answers; it is then denied
  run: 8h                   # one `pawl run`

backoff:                    # after a transient agent error
  retries: 2
  delay: 5s

gate:
  max_files: 12
  max_lines: 800            # lock files do not count
  min_insertions: 1         # a refactor or chore may only delete
  protected: []             # globs such as 'migrations/**', added to the built-in list
  mutants: 8                # most mutants tried per candidate

review:
  when_unavailable: wait    # or commit: land without a review when no reviewer answers
  batch: 1                  # most candidates that share one review call
  batch_lines: 150          # a larger candidate is reviewed alone

approval_ttl: 72h           # how long an approval stays good

budget:                     # 0 = no ceiling
  calls_per_task: 10
  calls_per_day: 200
  usd_per_task: 0
  usd_per_day: 0

schedule:                   # local times; run `pawl schedule install` again after a change
  plan: "06:30"
  run: "07:00"              # and then hourly, within work_hours
  report: "19:00"

notify:
  ntfy: ""                  # a topic URL such as https://ntfy.sh/LONG-RANDOM-NAME; anyone who knows it can read it

github:                     # for `pawl new`, `pawl publish`, issues and pull requests
  token_env: GITHUB_TOKEN   # the variable that holds the token
  api_url: https://api.github.com
  allowed_owners: []        # accounts whose issues `pawl issue` and issue_label may take

sandbox: auto               # auto | required | off
context_kb: 24              # size of the repo outline in a prompt
min_free_disk_mb: 500       # no task starts with less free space than this
workspace_dir: ""           # "" = under your cache folder; must be outside this home and your repos

web:                        # the web app of `pawl serve`; see docs/web.md
  listen: "127.0.0.1:8787"
  hosts: []                 # names besides localhost by which you reach it, such as a Tailscale name

telegram:                   # the bot of `pawl serve`; see docs/telegram.md
  token_env: PAWL_TELEGRAM_TOKEN   # the variable that holds the token from @BotFather
  allowed_users: []         # numeric user ids; anyone else is told only that the bot is private
  api_url: "https://api.telegram.org"

relay:                      # reach `pawl serve` from anywhere, with no open port; see docs/relay.md
  url: ""                   # where your `pawl relay` runs, such as https://relay.example.com
  token_env: PAWL_RELAY_TOKEN   # the variable that holds its token
