package fetcher;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;

/** Downloads pages over HTTP. */
public class Fetcher {
    private final PageCache cache = new PageCache();

    public byte[] fetch(URI address) throws IOException {
        byte[] page = cache.get(address);
        if (page == null) {
            page = follow(address).getInputStream().readAllBytes();
            cache.put(address, page);
        }
        return page;
    }

    private HttpURLConnection follow(URI address) throws IOException {
        for (int hop = 0; hop < 20; hop++) {
            HttpURLConnection connection = (HttpURLConnection) address.toURL().openConnection();
            connection.setInstanceFollowRedirects(false);
            if (connection.getResponseCode() / 100 != 3) {
                return connection;
            }
            address = address.resolve(connection.getHeaderField("Location"));
        }
        throw new IOException("Redirect limit reached at " + address);
    }

    static void backOff(int attempt) throws InterruptedException {
        Thread.sleep(Math.min(30_000, 250L << attempt));
    }
}
