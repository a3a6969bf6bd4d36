# The agent CLIs that Pawl calls. The entry that wrote a change never reviews it,
# so keep at least two entries; they may use the same CLI.
#
# Keys of an entry:
#   driver           opencode | agy | claude | copilot | codex | gemini | command | handoff
#   model            default: the CLI's own
#   fallback_model   tried when the model is not to be had
#   command          [program, argument]; required for `command`, replaces the program for the others
#   args             extra arguments
#   env              {NAME: value}
#   pass_env         names of variables to inherit; an API key reaches the agent only if it is named
#   writable         extra folders that the agent may write to in the sandbox
#   provider         {base_url: URL, api_key_env: NAME}, such as a local model server
#   max_parallel     most calls at once; 0 = no limit of its own

agents:
  claude: {driver: claude}
  opencode: {driver: opencode}

senior: [claude]            # plans, briefs and reviews; later entries are fallbacks

routing:                    # who implements; an empty list falls back to the other
  complex_agents: [opencode]
  simple_agents: [opencode]
  # A task is complex when any of these holds; [] or 0 turns one off.
  complex_kinds: [feature, refactor, bugfix]
  complex_lines: 25
  complex_files: 2
  # Whose work is briefed, and whose is reviewed. Absent = everyone's, [] = nobody's.
  # brief_for: []
  # qa_for: []
