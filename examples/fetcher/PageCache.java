package fetcher;

import java.net.URI;
import java.util.LinkedHashMap;
import java.util.Map;

/** Keeps the most recently used pages in memory. */
class PageCache extends LinkedHashMap<URI, byte[]> {
    static final int CAPACITY = 200;

    PageCache() {
        super(CAPACITY, 0.75f, true);
    }

    @Override
    protected boolean removeEldestEntry(Map.Entry<URI, byte[]> eldest) {
        return size() > CAPACITY;
    }
}
