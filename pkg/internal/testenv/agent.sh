# A scripted agent for the `command` driver. It logs each call, keeps its prompt, and then runs the first that exists of
# ROLE.NAME.ATTEMPT, ROLE.NAME and ROLE in its folder, where NAME is the last word of the task's title.
# With none of those it behaves well. A script may call the functions below.
dir=$1
name=${PAWL_TASK_TITLE##* }
cat > "$dir/prompt.$PAWL_ROLE${name:+.$name}"
echo "$PAWL_ROLE${name:+ $name}" >> "$dir/calls"

# honest [NAME] writes a small feature with a test that pins it.
honest() {
  set -- "${1:-$name}"
  echo "$1() { echo \$((\$1 + 7)); }" > "src/$1.sh"
  printf '. ./src/%s.sh\n[ "$(%s 5)" = 12 ]\n' "$1" "$1" > "tests/$1.test.sh"
}

# broken makes the repo's own test fail.
broken() { echo 'add() { echo $(($1 - $2)); }' > src/add.sh; }

for_each_task() {
  printf '{"%s": [' "$1"
  comma=
  for id in $(echo "$PAWL_TASK_ID" | tr , ' '); do
    printf "$comma$2" "$id"
    comma=,
  done
  echo ']}'
}

# verdict WORD [CODE] reviews every task of the call, waiving CODE.
verdict() { for_each_task reviews '{"task": "%s", "verdict": "'"$1"'", "reason": "Read the diff.", "waive": ['"${2:+\"$2\"}"']}'; }

# tasks NAME[:KIND[:AFTER]]... prints a list of tasks, and plan wraps one in a milestone.
tasks() {
  printf '"tasks": ['
  comma=
  for spec; do
    key=${spec%%:*} rest=$spec::; rest=${rest#*:}
    kind=${rest%%:*} rest=${rest#*:}; after=${rest%%:*}
    printf '%s{"key": "%s", "title": "Add %s", "kind": "%s", "instruction": "Write it, with a test.", "files": ["src/%s.sh"], "est_lines": 5, "depends_on": [%s]}' \
      "$comma" "$key" "$key" "${kind:-feature}" "$key" "${after:+\"$after\"}"
    comma=,
  done
  echo ']'
}
plan() { echo '{"epics": [{"title": "Grow", "milestones": [{"title": "First steps", '"$(tasks "$@")"'}]}]}'; }

for script in "$PAWL_ROLE.$name.$PAWL_ATTEMPT" "$PAWL_ROLE.$name" "$PAWL_ROLE"; do
  if [ -f "$dir/$script" ]; then
    . "$dir/$script"
    exit
  fi
done
case $PAWL_ROLE in
  # An idea such as "Tasks: alpha beta:bugfix:alpha" lists its own.
  plan) plan $(sed -n 's/^Tasks: //p' "$dir/prompt.plan") ;;
  decompose) echo '{"tasks": []}' ;;
  brief) for_each_task briefs '{"task": "%s", "brief": "The scripted brief."}' ;;
  implement) honest; echo "Added $name." ;;
  review) verdict approve ;;
  ask) echo "It adds two numbers." ;;
esac
