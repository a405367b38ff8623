import pytest
from rig import Cluster, Etcd


@pytest.fixture(scope="session")
def etcd(tmp_path_factory):
    etcd = Etcd(tmp_path_factory.mktemp("etcd"))
    try:
        yield etcd.start()
    finally:
        etcd.close()


@pytest.fixture
def make_cluster(etcd, tmp_path):
    """A lease outlasts any slowness, unless the test waits for one to end."""
    made = []

    def make(count, *flags, lease=60, proxied=False):
        made.append(Cluster(etcd, tmp_path, "--lease", lease, *flags, proxied=proxied))
        made[-1].start(count)
        return made[-1]

    yield make
    for cluster in made:
        cluster.close()
        for node in cluster.nodes:
            print(node.name, node.log() if node.process else "", sep="\n")
            assert not node.process or "Sanitizer" not in node.log()
