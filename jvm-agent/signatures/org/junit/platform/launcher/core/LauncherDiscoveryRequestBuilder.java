package org.junit.platform.launcher.core;

public class LauncherDiscoveryRequestBuilder {
    public static LauncherDiscoveryRequestBuilder request() { throw new Error(); }
    public LauncherDiscoveryRequestBuilder selectors(java.util.List<? extends org.junit.platform.engine.DiscoverySelector> selectors) { throw new Error(); }
    public LauncherDiscoveryRequestBuilder filters(org.junit.platform.engine.Filter... filters) { throw new Error(); }
    public LauncherDiscoveryRequestBuilder configurationParameter(String key, String value) { throw new Error(); }
    public org.junit.platform.launcher.LauncherDiscoveryRequest build() { throw new Error(); }
}
