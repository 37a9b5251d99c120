//! The site behind the configuration that is shipped for nginx, over HTTPS on loopback.

use crate::{
    server::Server,
    studies::{study, worker::Worker},
};
use std::{
    fs,
    net::{TcpListener, TcpStream},
    process::{Child, Command},
};

struct Stopped(Child);

impl Drop for Stopped {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs nginx, openssl and curl"]
async fn behind_nginx_links_cookies_ranges_uploads_and_the_clients_address_are_right() {
    let app = study("", 3).await;
    let (worker, server) = (Worker::enter(&app, "/take/s").await, Server::start(&app, &[]));
    let run = |program: &str, arguments: &[&str]| {
        let output = Command::new(program).args(arguments).current_dir(app.path("")).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    };
    let certify = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout privkey.pem -out fullchain.pem";
    run("openssl", &certify.split(' ').collect::<Vec<_>>());
    let [secure, plain] =
        [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap()).map(|it| it.local_addr().unwrap());
    let shipped = include_str!("../../../../deploy/nginx.conf")
        .replace("127.0.0.1:8300", server.url.trim_start_matches("http://"))
        .replace("listen 443", &format!("listen {secure}"))
        .replace("listen 80", &format!("listen {plain}"))
        .replace("/etc/letsencrypt/live/voices.example.org/", "");
    app.write("nginx.conf", format!("daemon off; master_process off; pid nginx.pid; events {{}} http {{ {shipped} }}"));
    let mut nginx = Stopped(
        Command::new("nginx").args(["-e", "stderr", "-c", "nginx.conf", "-p"]).arg(app.path("")).spawn().unwrap(),
    );
    while TcpStream::connect(secure).is_err() {
        assert!(nginx.0.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(10));
    }

    let site = format!("https://localhost:{}", secure.port());
    let curl = |path: &str, more: &[&str]| {
        let always = ["-4sSi", "--noproxy", "*", "--cacert", "fullchain.pem", "-b", "cookies", "-c", "cookies"];
        run("curl", &[&always, more, &["-H", &format!("Origin: {site}"), &format!("{site}{path}")]].concat())
    };
    let invited = app.run(&["invite", "ada", "--role", "administrator"]);
    let welcomed =
        curl(&invited.trim()[invited.find("/welcome").unwrap()..], &["-d", "password=a+long+enough+password"]);
    assert!(welcomed.lines().any(|line| line.starts_with("set-cookie") && line.contains("Secure")), "{welcomed}");
    let recruiting = curl("/studies/s/recruiting", &["-H", "X-Forwarded-Host: forged.example"]);
    assert!(recruiting.contains(&format!("{site}/take/s")) && !recruiting.contains("forged"), "{recruiting}");
    let heard = curl(&format!("{}/media/one/1", worker.page), &["-r", "1000-1099"]);
    assert!(heard.contains(" 206") && heard.contains("content-range: bytes 1000-1099/"), "{heard}");
    app.write(
        "long.toml",
        format!(
            "#{}\n{}",
            "x".repeat(3 << 20),
            fs::read_to_string(app.path("study.toml")).unwrap().replace("id = 's'", "id = 't'")
        ),
    );
    assert!(curl("/studies", &["-F", "file=@long.toml"]).contains("location: /studies/t/design"));

    // Guessing is limited by the address that nginx saw, whatever the guesser claims.
    for guess in 0..50 {
        let (claim, form) = (format!("X-Forwarded-For: 192.0.2.{guess}"), format!("name=nobody{guess}&password=x"));
        curl("/sign-in", &["--interface", "127.0.0.2", "-H", &claim, "-d", &form]);
    }
    let gets_in = |from| {
        curl("/sign-in", &["--interface", from, "-d", "name=ada&password=a+long+enough+password"]).contains(" 303")
    };
    assert_eq!((gets_in("127.0.0.2"), gets_in("127.0.0.3")), (false, true));
}
