package dev.sluice.e2e.firstday;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.kit.github.Check;
import dev.sluice.kit.github.HostedPullRequest;
import dev.sluice.kit.github.HostedRepository;
import dev.sluice.kit.github.StandInGitHub;
import dev.sluice.kit.slurm.LabCluster;
import dev.sluice.kit.slurm.SlurmLab;
import dev.sluice.kit.slurm.Sshd;
import dev.sluice.kit.stack.Checkout;
import dev.sluice.kit.stack.RunningSluice;
import dev.sluice.kit.stack.SluiceCommand;
import dev.sluice.kit.stack.SluiceCommand.Result;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows docs/first-check.md with the built archive. The commands and the pipeline are read from that page. */
class FirstCheckTest {
    @TempDir
    Path folder;

    private Path home;
    private String page;

    @Test
    void aNewUserGetsFromTheArchiveToAGreenCheck() throws Exception {
        LabCluster cluster = SlurmLab.get().beta();
        page = Files.readString(Checkout.resolve("docs/first-check.md"));
        home = Files.createDirectory(folder.resolve("new user"));
        install();
        String installed = listInstallation();

        try (StandInGitHub github = StandInGitHub.start(folder.resolve("github"));
                Sshd login = Sshd.before(cluster)) {
            makeTheApp(github, login);
            assertThat(typed(block("sluice doctor")).out())
                    .contains("acme/rocket: the App is not installed", "ssh-keygen -t ed25519");
            HostedRepository rocket = github.createRepository("acme/rocket", Map.of("README.md", "A rocket"));
            letSluiceIn(login);

            int port = RunningSluice.freePort();
            try (SluiceCommand up = type("exec " + block("sluice up").strip() + " --port " + port)) {
                URI url = URI.create(Visitor.find("Sluice is ready at (\\S+)", up.awaitOutput("Sign in")));
                Check check = openPullRequest(rocket, url);
                signInAndSee(url, check);
                runAClone();
            }
        }
        assertThat(listInstallation()).as("root could have written there").isEqualTo(installed);
        Shell.run(home, "chmod -R u+w opt");
    }

    /** The build that runs this test has made the archive. Once unpacked, it is made read-only. */
    private void install() throws Exception {
        try (SluiceCommand unpack = Shell.start(
                Checkout.resolve(""),
                Map.of("HOME", home.toString()),
                block("./mvnw").replaceFirst(".*\n", "") + block("mkdir") + "chmod -R a-w ~/opt/sluice")) {
            Shell.succeeded(unpack.result());
        }
        Path sluice = home.resolve("opt/sluice");
        assertThat(Stream.of("LICENSE", "README.md", "docs/first-check.md", "examples/hello/.sluice/hello.yml"))
                .allSatisfy(file -> assertThat(sluice.resolve(file)).isRegularFile());
        assertThat(Shell.run(sluice, "find . -name '*hibernate-core*' | wc -l")).isEqualTo("1\n");

        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        String asUser = System.getProperty("user.name").equals("root")
                ? "setpriv --reuid=65534 --regid=65534 --clear-groups "
                : "";
        try (SluiceCommand check = Shell.start(sluice, Map.of(), asUser + "bin/sluice check examples/hello")) {
            assertThat(check.result()).isEqualTo(new Result(0, "examples/hello/.sluice/hello.yml: ok\n", ""));
        }
    }

    /** But for the archive of classes, which the command makes where it may. */
    private String listInstallation() throws Exception {
        return Shell.run(home, "find opt ! -type d ! -name sluice.jsa -printf '%p %T@\\n' | sort");
    }

    private void makeTheApp(StandInGitHub github, Sshd login) throws Exception {
        String command = block("sluice setup")
                .strip()
                .replace("ci@login.example.org", login.user() + "@" + login.host() + ":" + login.port())
                .replace("/shared/ci", login.home().toString());
        try (SluiceCommand setup = type("exec " + command + " --github-url " + github.webUrl())) {
            Visitor.get(Visitor.formAt(Visitor.pageOf(setup)).submit());
            Shell.succeeded(setup.result());
        }
    }

    private void letSluiceIn(Sshd login) throws Exception {
        Shell.succeeded(typed(block("ssh-keygen")));
        // In place of ssh-copy-id, which asks for a password.
        Files.copy(
                home.resolve("sluice-site/id_ed25519.pub"),
                Path.of(login.key() + ".pub"),
                StandardCopyOption.REPLACE_EXISTING);
        login.authorize("");

        Shell.succeeded(
                typed(Visitor.find("(printf .*)", typed(block("sluice doctor")).out())));
        assertThat(Shell.succeeded(typed(block("sluice doctor")))).contains("All is well");
    }

    private Check openPullRequest(HostedRepository rocket, URI sluice) throws Exception {
        String pipeline = block("name: CI");
        Files.writeString(
                Files.createDirectories(home.resolve("rocket/.sluice")).resolve("ci.yml"), pipeline);
        Shell.succeeded(typed("cd ~/rocket\n" + block("sluice check")));

        HostedPullRequest pr = rocket.openPullRequest("first-check", Map.of(".sluice/ci.yml", pipeline));
        assertThat(pr.webhook("opened").deliverTo(sluice).statusCode()).isEqualTo(202);
        Check check = rocket.awaitCompleted(pr.head(), "CI");
        assertThat(check.conclusion()).as(check.summary()).isEqualTo("success");
        assertThat(rocket.awaitCompleted(pr.head(), "CI / hello").conclusion()).isEqualTo("success");
        assertThat(check.detailsUrl()).startsWith("https://ci.example.org/runs/");
        return check;
    }

    private void signInAndSee(URI sluice, Check check) throws IOException {
        assertThat(Visitor.get(sluice.resolve("/")).body()).doesNotContain("acme/rocket");
        HttpResponse<String> signedIn = Visitor.post(
                sluice.resolve("/sign-in"), "token", Files.readString(home.resolve("sluice-site/admin.token")));
        String cookie = Visitor.find(
                "^([^;]+)", signedIn.headers().firstValue("Set-Cookie").orElseThrow());

        assertThat(Visitor.send(HttpRequest.newBuilder(sluice.resolve("/")).header("Cookie", cookie))
                        .body())
                .contains("acme/rocket", check.externalId().substring(0, 12));
    }

    private void runAClone() throws Exception {
        String output = Shell.succeeded(typed("""
                git init -q ~/rocket && git -C ~/rocket add .
                git -C ~/rocket -c user.name=Test -c user.email=test@example.org commit -q -m First
                git clone -q "file://$HOME/rocket" ~/clone
                git -C ~/clone rev-parse HEAD
                sluice run -C ~/clone"""));

        assertThat(output).contains("[hello] Commit " + output.substring(0, 40)).containsPattern("hello +passed");
    }

    private String block(String start) {
        return Visitor.find("(?s)```(?:sh|yaml)\n(" + Pattern.quote(start) + ".*?)```", page);
    }

    /** In a new terminal. */
    private SluiceCommand type(String lines) throws IOException {
        return Shell.start(home, Map.of("HOME", home.toString(), "XDG_STATE_HOME", ""), block("export PATH") + lines);
    }

    private Result typed(String lines) throws Exception {
        try (SluiceCommand command = type(lines)) {
            return command.result();
        }
    }
}
