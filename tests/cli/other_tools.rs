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
