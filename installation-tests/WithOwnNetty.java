import io.netty.util.Version;
import java.util.Arrays;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;

/** Uses the application's own Netty, without connecting to anything, and then runs the main class that is named first. */
public final class WithOwnNetty {
    public static void main(String[] args) throws ReflectiveOperationException {
        NettyNioAsyncHttpClient.create().close();
        System.out.println("The application's Netty: " + Version.identify().values());
        Object rest = Arrays.copyOfRange(args, 1, args.length);
        Class.forName(args[0]).getMethod("main", String[].class).invoke(null, rest);
    }
}
