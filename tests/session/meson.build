tests += {'session': {'sources': files('test-session.c')}}
