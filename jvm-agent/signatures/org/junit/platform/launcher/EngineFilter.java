package org.junit.platform.launcher;

public class EngineFilter implements org.junit.platform.engine.Filter {
    public static EngineFilter excludeEngines(String... ids) { throw new Error(); }
}
