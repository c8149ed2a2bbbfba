package org.junit.platform.commons.support;

public enum HierarchyTraversalMode {
    TOP_DOWN,
    BOTTOM_UP
}
