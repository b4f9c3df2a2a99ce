tests += {'styles': {'sources': files('test-styles.c'), 'timeout': 600}}
