import sys

from mobzoo_app.cli import main

sys.exit(main())
