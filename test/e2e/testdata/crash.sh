#!/bin/sh
# The entrypoint of a broken image. It lives long enough to be seen running, which must not count as a success.
sleep 3
exit 3
