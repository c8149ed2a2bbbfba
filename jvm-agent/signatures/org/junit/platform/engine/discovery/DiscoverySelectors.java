package org.junit.platform.engine.discovery;

public class DiscoverySelectors {
    public static ClassSelector selectClass(Class<?> type) { throw new Error(); }
    public static UniqueIdSelector selectUniqueId(String id) { throw new Error(); }
}
