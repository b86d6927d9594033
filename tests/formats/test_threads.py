import subprocess
import sys

PROGRAM = """
import threading
import fieldwright

def read():
    print(fieldwright.convert("a: 1", "yaml", "toml"), end="")

for _ in range(20):
    thread = threading.Thread(target=read)
    thread.start()
    thread.join()
"""


def test_yaml_is_read_after_the_thread_that_first_read_it_has_ended():
    ran = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, check=False)
    assert (ran.returncode, ran.stdout) == (0, "a = 1\n" * 20)
