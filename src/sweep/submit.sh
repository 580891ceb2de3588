
# --array and --dependency are for the shards alone: the merge is one job, and waits for the array.
# They are taken out of the arguments here, in every spelling that sbatch accepts.
array=${SBATCH_ARRAY_INX:-$all_tasks}
unset SBATCH_ARRAY_INX
dependency=
awaited=
for word do
    shift
    case $awaited in
        --array) array=$word; awaited=; continue ;;
        --dependency) dependency=$word; awaited=; continue ;;
    esac
    # Flags without a value may share a word with another option, as in -Ha0-9.
    while [ "${word#-[HOQsvW][!-]}" != "$word" ]; do
        rest=${word#-?}
        set -- "$@" "${word%"$rest"}"
        word=-$rest
    done
    case $word in
        --ar*=*) array=${word#*=} ;;
        --ar* | -a) awaited=--array ;;
        -a*) array=${word#-a} ;;
        --dep*=*) dependency=${word#*=} ;;
        --dep* | -d) awaited=--dependency ;;
        -d*) dependency=${word#-d} ;;
        *) set -- "$@" "$word" ;;
    esac
done
if [ -n "$awaited" ]; then
    echo "error: $awaited needs a value" >&2
    exit 2
fi

case $array in
    %*) array=$all_tasks$array ;;
esac
if [ "${array%\%*}" != "$all_tasks" ]; then
    echo "note: the array is $array, but the work has the tasks $all_tasks;" \
        "the merge needs every one of them to have finished" >&2
fi

# With --parsable, sbatch prints "job" or "job;cluster".
shards=$(sbatch --parsable "$@" --array="$array" ${dependency:+"--dependency=$dependency"} shard.sbatch)
shards=${shards%%;*}
merge=$(sbatch --parsable "$@" --dependency="afterok:$shards" --kill-on-invalid-dep=yes merge.sbatch)
echo "array $shards merge ${merge%%;*}"
