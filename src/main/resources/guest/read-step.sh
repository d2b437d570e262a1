# shellcheck shell=bash disable=SC2034 # The scripts that source this read the variables.
# The one reader of plans, whose writer is sandvault.plan.PlanFormat. For bash 3.2.

sv_plan_format=3

# Reads the next step from descriptor 3. Sets the array $sv_fields, and $sv_step to the step's name, a slash and the number
# of its fields, so that a `case` refuses a known name with the wrong fields too. A plan that is cut short leaves it empty.
sv_read_step() {
    local sv_word sv_count sv_field
    sv_step='' sv_fields=()
    IFS= read -r -d '' sv_word <&3 && IFS= read -r -d '' sv_count <&3 || return 1
    [[ -n $sv_count && $sv_count != *[!0-9]* ]] || return 1
    while ((${#sv_fields[@]} < sv_count)); do
        IFS= read -r -d '' sv_field <&3 || return 1
        sv_fields+=("$sv_field")
    done
    sv_step=$sv_word/$sv_count
}

# Reads a plan's first step.
sv_read_format() {
    sv_read_step && [[ $sv_step == format/1 && ${sv_fields[0]} == "$sv_plan_format" ]]
}
