package dev.fairing.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.fairing.testkit.Browser;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.By;
import org.openqa.selenium.chrome.ChromeDriver;

@Tag("thorough")
class VerifyCommandTest {
    private static final String HOSTILE = "</pre><script>document.title='run'</script>\u001b[2J";

    @TempDir
    Path folder;

    private final List<HttpServer> servers = new ArrayList<>();
    private final List<String> heard = new CopyOnWriteArrayList<>();

    /** It repeats the Authorization header, as a careless error page does. */
    private String serve(String host, int port, String word) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(host, port), 0);
        server.createContext("/", exchange -> {
            String login = exchange.getRequestHeaders().getFirst("Authorization");
            heard.add(host + " " + exchange.getRequestMethod() + " " + exchange.getRequestURI() + " " + login + " "
                    + new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            byte[] body = (exchange.getRequestURI().getPath().equals("/openapi.json")
                            ? "{\"openapi\": \"3.0.1\", \"paths\": {\"/a\": {\"get\": {}}, \"/b/{id}\": {\"get\": {}}}}"
                            : login + " " + word)
                    .getBytes(UTF_8);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
        servers.add(server);
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    private String serve(String word) throws IOException {
        return serve("127.0.0.1", 0, word);
    }

    @AfterEach
    void stop() {
        servers.forEach(server -> server.stop(0));
    }

    private Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    @Test
    void theExitStatusSaysWhetherAllIsTheSame() throws IOException {
        String baseline = serve("a");
        Path mix = file("mix.yml", "- path: /a");
        assertThat(Tool.run("verify", baseline, serve("a"), "--mix", mix))
                .satisfies(same -> assertThat(same.out()).contains("The replies are the same, for 1 request."))
                .extracting(Tool::status)
                .isEqualTo(0);
        assertThat(Tool.run("verify", baseline, serve("b"), "--mix", mix).status())
                .isOne();
        Tool nothing = Tool.run("verify", baseline, baseline, "--log", file("empty.log", "no request\n"));
        assertThat(nothing.status()).isOne();
        assertThat(nothing.out()).contains("Nothing was proved", "No request was compared", "line 1");
        String gone = serve("a");
        servers.get(servers.size() - 1).stop(0);
        heard.clear();
        Tool unreachable =
                Tool.run("verify", baseline, gone, "--mix", file("write.yml", "- method: DELETE"), "--writes");
        assertThat(unreachable.status()).isOne();
        assertThat(unreachable.out()).contains("Cannot connect to " + gone.substring(7));
        assertThat(heard).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --rate 5                     | Give one of --mix, --log and --openapi
            --mix MIX --log MIX          | Give one of
            --log absent.log             | no such file
            --openapi MIX                | not an OpenAPI or Swagger document
            --mix MIX --ignore Server    | is no rule for --ignore
            --mix MIX --ignore text:(    | no regular expression
            --mix MIX --html MIX         | would be written over
            --mix MIX -H @absent.txt     | no such file
            --mix MIX --connections 0    | Give 1 to 256
            """)
    void aWrongCommandLineIsNamed(String options, String message) throws IOException {
        String url = serve("a");
        Tool wrong = Tool.run((Object[]) ("verify " + url + " " + url + " "
                        + options.replace("MIX", file("mix.yml", "- path: /a").toString()))
                .split(" ", -1));
        assertThat(wrong.status()).isEqualTo(2);
        assertThat(wrong.err()).contains(message).hasLineCount(1);
    }

    @Test
    void theCurlLineRepeatsTheRequestAndNoReportHasTheSecret() throws Exception {
        Path page = folder.resolve("report.html");
        Tool result = Tool.run(
                "verify",
                serve("a"),
                serve(HOSTILE),
                "--writes",
                "--reveal",
                "--html",
                page,
                "--mix",
                file("mix.yml", "- {method: PUT, path: \"/it's?a=$(id)&b[0]=1\", body: \"@a 'b'\\n\\\\c $HOME\"}"),
                "-H",
                "@" + file("login.txt", "\uFEFF# The test user\r\n\r\nAuthorization: Bearer hush-hush\r\n"));
        assertThat(result.out() + result.err() + Files.readString(page))
                .doesNotContain("hush", "\u001b")
                .contains("*** a");
        String sent = heard.get(heard.size() - 1);
        heard.clear();
        ProcessBuilder shell = new ProcessBuilder(
                        "sh",
                        "-c",
                        result.out()
                                .lines()
                                .filter(line -> line.contains("curl -i"))
                                .findFirst()
                                .orElseThrow())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD);
        shell.environment().putAll(Map.of("AUTHORIZATION", "Bearer hush-hush", "no_proxy", "*"));
        assertThat(shell.start().waitFor()).isZero();
        assertThat(heard).containsExactly(sent);
    }

    @Test
    void aFileThatIsNoLogIsAWrongCommandLine() throws IOException {
        assertThat(Tool.run(
                                "verify",
                                "localhost:1",
                                "localhost:1",
                                "--log",
                                Files.write(folder.resolve("a.log"), new byte[100]))
                        .status())
                .isEqualTo(2);
    }

    @Test
    void noReportShowsAParameterOrAnUnreadLine() throws IOException {
        Path page = folder.resolve("report.html");
        Path saved = folder.resolve("run.json");
        Path log = file(
                "access.log",
                "- [t] \"GET /a;jsessionid=hush?user[password]=hush&unheard=hush HTTP/1.1\" 200 1\ntoken hush\n");
        Tool verified = Tool.run("verify", serve("a"), serve("b"), "--log", log, "--html", page);
        assertThat(verified.out() + verified.err() + Files.readString(page))
                .contains("curl", "--reveal")
                .doesNotContain("hush");

        Tool loaded = Tool.load(serve("a") + "/?access_token=hush", "--html", page, "--json", saved);
        assertThat(loaded.out() + loaded.err() + Files.readString(page) + Files.readString(saved))
                .contains("access_token=***")
                .doesNotContain("hush");
    }

    @Test
    @Tag("slow")
    void aServersTextStaysTextInABrowser() throws IOException {
        Path page = folder.resolve("report.html");
        Tool.run("verify", serve("a"), serve(HOSTILE), "--mix", file("mix.yml", "- name: <img src=x>"), "--html", page);
        ChromeDriver browser = Browser.start();
        try {
            browser.get(page.toUri().toString());
            assertThat(browser.findElement(By.tagName("main")).getText())
                    .contains("The replies differ", "<script>", "<img src=x>");
            assertThat(browser.findElements(By.cssSelector("script, img"))).isEmpty();
        } finally {
            browser.quit();
        }
    }

    @Test
    void aDocumentIsReadFromAUrlOrFromTheBaseline() throws IOException {
        String url = serve("a");
        for (String document : List.of("/openapi.json", serve("a") + "/openapi.json")) {
            Tool result = Tool.run("verify", url, url, "--openapi", document, "-H", "Authorization: mine");
            assertThat(result.out())
                    .contains("the same, for 1 request", "GET /b/{id}: its path has a parameter that is not declared");
        }
        assertThat(heard)
                .filteredOn(request -> request.contains("openapi"))
                .containsExactly("127.0.0.1 GET /openapi.json mine ", "127.0.0.1 GET /openapi.json null ");
    }

    @Test
    void aLogLargerThanTheHeapIsReadWithAProgressBar() throws Exception {
        Path log = folder.resolve("access.log.gz");
        try (PrintStream out = new PrintStream(
                new BufferedOutputStream(new GZIPOutputStream(Files.newOutputStream(log))), false, UTF_8)) {
            IntStream.range(0, 100_000)
                    .forEach(n -> out.println("::1 - - [now] \"GET /" + n % 20 + " HTTP/1.1\" 200 1 \"-\" \""
                            + "x".repeat(500) + "\" 1"));
        }
        String url = serve("a");
        try (Jvm tool = Jvm.start(
                folder,
                List.of("-Xmx32m", "-Dfairing.terminal=true"),
                Main.class,
                List.of("verify", url, url, "--log", log.toString()))) {
            assertThat(tool.process().waitFor())
                    .as(Files.readString(tool.err()))
                    .isZero();
            assertThat(Files.readString(tool.out())).contains("for 20 requests", "earlier one were left out: 99,980");
            assertThat(Files.readString(tool.err())).containsPattern("\\[#*-*] \\d+%");
        }
    }

    @Test
    void loadTakesALogAsItsMixWithoutItsWrites() throws IOException {
        Tool result = Tool.load(
                serve("a"),
                "--pid",
                ProcessHandle.current().pid(),
                "--log",
                file(
                        "access.log",
                        "- [t] \"GET /a/1 HTTP/1.1\" 200 1\n- [t] \"GET /b HTTP/1.1\" 200 1\n- [t] \"DELETE /a/1 HTTP/1.1\" 204 -\nrubbish"));
        assertThat(result.out()).contains("GET /a/{id}", "GET /b", "CPU a request");
        assertThat(result.err()).contains("line 4");
        assertThat(heard).hasSize(20).noneMatch(request -> request.contains("DELETE"));
    }

    @Test
    void loadSpreadsItsConnectionsOverTheAddressesThatAnswer() throws Exception {
        int port = URI.create(serve("a")).getPort();
        serve("127.0.0.3", port, "a");
        List<String> hosts = List.of("-Djdk.net.hosts.file="
                + file("hosts", "127.0.0.2 shop.test\n127.0.0.1 shop.test\n127.0.0.3 shop.test\n"));
        try (Jvm tool = Jvm.start(
                folder,
                hosts,
                Main.class,
                List.of("load", "shop.test:" + port, "--rate", "50", "--duration", "400ms", "--connections", "2"))) {
            assertThat(tool.process().waitFor()).isZero();
            assertThat(Files.readString(tool.out())).doesNotContain("attempts to connect");
        }
        assertThat(heard).map(request -> request.substring(0, 9)).containsOnly("127.0.0.1", "127.0.0.3");
    }

    @Test
    void localhostFindsAServerThatListensOnlyOnIpv6() throws IOException {
        assertThat(Tool.load(serve("::1", 0, "a").replace("127.0.0.1", "localhost"))
                        .status())
                .isZero();
    }
}
