//! What nocomm writes for other tools: exports and Slurm scripts.

use crate::{Lab, column};

#[test]
fn exports_read_back_the_same() {
    let lab = Lab::new();
    lab.write("uneven.json", r#"{"questions": [2, 1], "answers": [[2, 3], 2], "terms": [[[2, 1], [1, 0], "-1/3"], [[0, 0], [0, 0], 0.1]]}"#);
    for game in [
        "ffl",
        "ghz",
        "cglmp --minimize",
        "uneven.json",
        "random:players=1",
        "random:questions=3,1,answers=2,4,kind=weights",
        "@/tests/games/past-53-bits.json",
    ] {
        for file in ["a.json", "b.npz", "c.mat", "d.npz --format ket"] {
            lab.run(&format!("export {game} -o {file}"));
            assert_eq!(
                lab.run(&format!("export {}", file.split(' ').next().unwrap())),
                lab.run(&format!("export {game}")),
                "{game} {file}"
            );
        }
    }
    for file in ["e.csv", "f.npy"] {
        lab.run(&format!("export magic-square:form=constraints -o {file}"));
        assert_eq!(
            lab.run(&format!("export {file}")),
            lab.run("export magic-square:form=constraints")
        );
    }
}

#[test]
fn an_export_says_where_the_other_tool_would_go_wrong() {
    let lab = Lab::new();
    for (export, caveat) in [
        ("i3322 -o g.npz", "before version 1.2"),
        ("ghz -o g.npz", "toqito's NonlocalGame takes only two players"),
        ("ghz -o g.mat", "BellInequalityMax takes only two players"),
        ("random:answers=1 -o g.mat", "only one answer"),
        ("random:players=1 --format ket -o g.npz", "for correlators"),
        ("chsh --minimize -o g.mat", "other tools maximise"),
    ] {
        assert!(lab.shown(&format!("export {export}")).contains(caveat), "{export}");
    }
    for export in ["chsh -o g.npz", "i3322 -o g.mat", "ghz -o g.npy", "ghz --minimize -o g.json"] {
        assert_eq!(lab.shown(&format!("export {export}")), "", "{export}");
    }
}

#[test]
fn qetlab_gets_the_coefficients_as_well_as_p_and_v() {
    let lab = Lab::new();
    let game = "random:questions=3,2,answers=2,4,kind=weights";
    lab.run(&format!("export {game} -o g.mat"));
    for arrays in ["coefficients", "p,V"] {
        let read = lab.run(&format!("export g.mat --array {arrays}"));
        assert_eq!(read, lab.run(&format!("export {game}")), "{arrays}");
    }
}

#[test]
fn a_format_does_not_contradict_the_extension_in_silence() {
    let lab = Lab::new();
    lab.refuses("export chsh --format csv -o g.json", "writes a .csv file");
    lab.refuses("export chsh --format toqito -o g.NPY", "ends in .npy");
    lab.refuses("export hats --format dimacs -o g.mat", "writes a .cnf file");
    lab.refuses("export chsh -o g.parquet", "names no format");
    assert_eq!(lab.path("").read_dir().unwrap().count(), 0);
    assert!(lab.shown("export chsh --format csv -o g.parquet").contains("this is a .csv file"));
    assert_eq!(lab.shown("export chsh --format ket -o g.npz"), "");
}

#[cfg(unix)]
#[test]
fn slurm_scripts_keep_names_as_text() {
    let lab = Lab::new();
    let (plan, out) = ("it's $(touch pwned).toml", "a b\n#SBATCH `touch pwned`");
    lab.write(plan, "[[job]]\nverb = 'solve'\ngame = 'cglmp:d={d}'\ngrid = { d = [2, 3, 4] }");
    assert!(
        lab.command("sweep --slurm 2 --out").args([out, plan]).output().unwrap().status.success()
    );
    for (script, task) in [("shard", "0"), ("shard", "1"), ("merge", "")] {
        let script = lab.path(&format!("{out}/{script}.sbatch"));
        assert!(
            std::process::Command::new("sh")
                .arg(script)
                .env("SLURM_ARRAY_TASK_ID", task)
                .output()
                .unwrap()
                .status
                .success()
        );
    }
    assert_eq!(column(&lab.read(&format!("{out}/results.csv")), "value"), ["2"; 3]);
    assert!(lab.path(&format!("{out}/report.html")).exists() && !lab.path("pwned").exists());
}

#[cfg(unix)]
mod slurm {
    use std::os::unix::fs::PermissionsExt;
    use std::process::Command;

    use crate::Lab;

    /// Records its arguments, and the variable that would make a job an array. Its jobs are 7 and 8.
    const MOCK_SBATCH: &str = r#"#!/bin/sh
[ -e ../calls ] && job=8 || job=7
echo "$*${SBATCH_ARRAY_INX:+ with $SBATCH_ARRAY_INX}" >>../calls
echo "$job;cluster"
"#;
    const MERGE: &str = "--dependency=afterok:7 --kill-on-invalid-dep=yes merge.sbatch";

    fn cluster() -> Lab {
        let lab = Lab::new();
        lab.write("sbatch", MOCK_SBATCH);
        std::fs::set_permissions(lab.path("sbatch"), PermissionsExt::from_mode(0o755)).unwrap();
        lab.write("plan.toml", "[[job]]\nverb='solve'\ngame='chained:n={n}'\ngrid.n={from=2,to=9}");
        lab
    }

    /// Runs a line of shell with the mock, and gives its standard error.
    fn shell(lab: &Lab, line: &str) -> String {
        let path = format!("{}:{}", lab.path("").display(), std::env::var("PATH").unwrap());
        let mut command = Command::new("sh");
        command.args(["-c", line]).env("PATH", path).env_remove("SBATCH_ARRAY_INX");
        let output = command.current_dir(lab.path("")).output().unwrap();
        let remarks = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{line}: {remarks}");
        remarks
    }

    /// The arguments that the array and the merge were submitted with.
    fn calls(lab: &Lab) -> Vec<String> {
        let calls = lab.read("calls");
        std::fs::remove_file(lab.path("calls")).unwrap();
        calls.lines().map(|call| call.strip_prefix("--parsable ").unwrap().to_owned()).collect()
    }

    #[test]
    fn any_number_of_shards_fits_a_default_cluster() {
        let lab = cluster();
        for (shards, last) in [(1, 0), (1001, 1000), (1002, 500), (5000, 999), (100_000, 999)] {
            let shown = lab.shown(&format!("sweep plan.toml --out out --slurm {shards}"));
            assert_eq!(shown.contains("MaxArraySize"), shards > 1001);
            shell(&lab, "sh out/submit.sh");
            assert_eq!(calls(&lab), [&format!("--array=0-{last} shard.sbatch"), MERGE]);
        }
    }

    #[test]
    fn tasks_of_several_shards_do_all_the_work() {
        let lab = cluster();
        let run_all =
            "for task in 0 1 2; do SLURM_ARRAY_TASK_ID=$task sh out/shard.sbatch || exit; done
                       sh out/merge.sbatch";
        lab.run("sweep --out out --slurm 7 --max-array-size 3 -- plan.toml");
        assert_eq!(shell(&lab, run_all), "");
        lab.run("sweep plan.toml --out whole");
        assert_eq!(lab.read("out/results.csv"), lab.read("whole/results.csv"));

        std::fs::remove_dir_all(lab.path("out")).unwrap();
        lab.run("matrix magic-square --out out --slurm 7 --max-array-size=3 -om.csv");
        shell(&lab, run_all);
        assert_eq!(lab.read("m.csv"), lab.run("matrix magic-square"));
    }

    #[test]
    fn an_array_option_reaches_only_the_shards_and_is_remarked_on() {
        let lab = cluster();
        let expect = |remarks: String| {
            assert!(
                remarks.contains("the array is 1,3, but the work has the tasks 0-5"),
                "{remarks}"
            );
            assert_eq!(calls(&lab), ["--array=1,3 shard.sbatch", MERGE]);
        };
        for option in ["--array=1,3", "--array 1,3", "--arr=1,3", "-a 1,3", "-a1,3"] {
            let mut write = lab.command("sweep plan.toml --out given --slurm 6 --sbatch");
            assert!(write.arg(option).output().unwrap().status.success());
            expect(shell(&lab, "sh given/submit.sh"));
            lab.run("sweep plan.toml --out out --slurm 6");
            expect(shell(&lab, &format!("sh out/submit.sh {option}")));
        }
        expect(shell(&lab, "SBATCH_ARRAY_INX=1,3 sh out/submit.sh"));
        shell(&lab, "! sh out/submit.sh --array && ! [ -e calls ]");
    }

    #[test]
    fn throttles_and_dependencies_are_for_the_shards_and_other_options_for_both() {
        let lab = cluster();
        lab.run("sweep plan.toml --out out --slurm 6 --sbatch=--time=5");
        for options in ["-Ha0-5%2 -d afterany:3", "--dependency=afterany:3 -H --array=%2"] {
            assert_eq!(shell(&lab, &format!("sh out/submit.sh {options}")), "");
            let shards = "--time=5 -H --array=0-5%2 --dependency=afterany:3 shard.sbatch";
            assert_eq!(calls(&lab), [shards, &format!("--time=5 -H {MERGE}")]);
        }
    }
}
