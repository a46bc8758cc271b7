"""What `qgis --code` runs: it installs the zip as a user would, runs the checks, and ends QGIS."""

import json
import os
import sys
import traceback

from qgis.PyQt.QtCore import QTimer


def check():
    status = 1
    # QGIS shows what is printed in a console of its own, and an exception in a dialog that waits.
    sys.stdout = sys.stderr = open(1, "w", encoding="utf-8", closefd=False)  # noqa: SIM115
    sys.excepthook = traceback.print_exception
    try:
        job = json.loads(os.environ["LANDBRIDGE_JOB"])
        # These come last, so that they lend pytest and hide none of QGIS's own packages.
        sys.path.append(job["packages"])
        sys.dont_write_bytecode = True
        import pyplugin_installer
        import pytest

        pyplugin_installer.instance().installFromZipFile(job["zip"])
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        folder = job["checks"]
        options = "-q -ra --tb=short --noconftest -p window -p no:cacheprovider "
        options += "-o filterwarnings= -o python_files=check_*.py"
        sys.path.append(folder)
        status = pytest.main([folder, *options.split(), "--basetemp=checks"])
    except Exception:
        traceback.print_exc()
    sys.stdout.flush()
    os._exit(status)


QTimer.singleShot(0, check)
