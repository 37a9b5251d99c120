//! A disk that is full, and one that is read-only: a small one in memory, which only this test can see.

use super::{lanterns, pastes, write_transcripts};
use crate::{
    server::Server,
    studies::{study, worker::Worker},
};
use std::{collections::BTreeSet, fs, io::Write, path::Path, process::Command};

const INSIDE: &str = "IN_OWN_MOUNT_NAMESPACE";

fn mount(arguments: &[&str], at: &Path) {
    assert!(Command::new("mount").args(arguments).arg(at).status().unwrap().success());
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs unshare, and the right to make namespaces"]
async fn a_full_or_read_only_disk_gives_clear_errors_and_loses_nothing() {
    if std::env::var_os(INSIDE).is_none() {
        let mut again = Command::new("unshare");
        again.args(["--user", "--map-root-user", "--mount"]).arg(std::env::current_exe().unwrap());
        let output = again.args(["--ignored", "a_full_or_read_only_disk"]).env(INSIDE, "1").output().unwrap();
        let said = String::from_utf8_lossy(&output.stdout);
        return assert!(said.contains("ok. 1 passed"), "{said}{}", String::from_utf8_lossy(&output.stderr));
    }
    let app = study("", 3).await;
    write_transcripts(&app, 120);
    let (worker, disk, data) = (Worker::enter(&app, "/take/s").await, app.path("disk"), "disk/data");
    fs::create_dir(&disk).unwrap();
    mount(&["-t", "tmpfs", "-o", "size=12m", "none"], &disk);
    app.run(&["backup", "saved"]);
    app.run(&["restore", "saved", "--data", data]);
    let server = Server::start(&app, &["--data", data]);
    let mut acknowledged = BTreeSet::from([server.paste(&worker).await.unwrap()]);
    let import = ["import", "many", "--collection", "c", "--layer", "goldlayer", "--data", data];

    // With ever more room, so that the import fails at ever later steps.
    let mut ballast = fs::File::create(disk.join("ballast")).unwrap();
    while ballast.write_all(&[1; 4096]).is_ok() {}
    let refusal = loop {
        match server.paste(&worker).await {
            Ok(event) => acknowledged.insert(event),
            Err(refusal) => break refusal.to_string(),
        };
    };
    assert!(refusal.contains("500"), "{refusal}");
    assert!(app.refusal(&["backup", "disk/saved"]).contains("make room"));
    assert!(!disk.join("saved").exists());
    let mut refusals = 0;
    while let output = app.command(&import).output().unwrap()
        && !output.status.success()
    {
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(said.contains("make room") || said.contains("disk is full"), "{said}");
        ballast.set_len(ballast.metadata().unwrap().len().checked_sub(150_000).expect(&said)).unwrap();
        refusals += 1;
    }
    assert!(refusals > 2);
    ballast.set_len(0).unwrap();
    acknowledged.insert(server.paste(&worker).await.unwrap());
    app.run(&["check", "--data", data]);
    drop((server, ballast));

    mount(&["-o", "remount,bind,ro"], &disk);
    for command in [&import[..], &["serve", "--port", "0", "--data", data], &["check", "--data", data]] {
        let said = app.refusal(command);
        assert!(said.contains("must be able to write there"), "{said}");
    }
    app.run(&["backup", "rescued", "--data", data]);
    app.run(&["restore", "rescued", "--data", "back"]);
    assert_eq!((pastes(&app, "back"), lanterns(&app, "back")), (acknowledged, 120 * 50));
    assert!(Command::new("umount").arg(disk).status().unwrap().success());
}
