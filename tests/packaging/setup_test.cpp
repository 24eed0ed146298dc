#include "tests/support/fixtures.h"

using namespace lrlab::test;

/// Runs a copy of the set-up script against stand-ins for the system's tools, which record what they are
/// asked.
class SetupTest : public QObject {
    Q_OBJECT

    Finished setUp(const QString& torch = {}) const {
        QFile::remove(scratch_->filePath("log"));
        return runProgram("env",
                          {"PATH=" + scratch_->filePath("bin:") + qgetenv("PATH"), "LRLAB_TORCH=" + torch,
                           "FAKE=" + scratch_->path(), "bash", scratch_->filePath("packaging/setup.sh")});
    }

    QString log() const { return contentsOf(scratch_->filePath("log")); }

    std::unique_ptr<Scratch> scratch_;

private slots:
    void init() {
        scratch_ = std::make_unique<Scratch>();
        scratch_->write("packaging/setup.sh", contentsOf("packaging/setup.sh"));
        scratch_->script("bin/id", "echo 1000");
        scratch_->script("bin/dpkg-query",
                         R"([ "$3" = qt6-base-dev ] && [ ! -e "$FAKE/qt" ] || echo "install ok installed")");
        scratch_->script("bin/sudo", R"(echo "sudo $*" >>"$FAKE/log"; touch "$FAKE/qt")");
        scratch_->script("bin/python3", R"(case "$*" in
  *locate_torch.py) [ -e "$(dirname "$0")/torch" ] ;;
  "-m venv"*) mkdir -p "$4/bin" && cp "$0" "$4/bin/python" ;;
  "-m pip"*) echo "$*" >>"$FAKE/log"; touch "$(dirname "$0")/torch" ;;
esac)");
    }

    void installsWhatIsMissingAndThenNothing() {
        const Finished first = setUp();
        QCOMPARE(first.code, 0);
        VERIFY_CONTAINS(first.err, "installing with apt-get: qt6-base-dev\n");
        VERIFY_CONTAINS(first.err, "installing PyTorch 2.11.0");
        VERIFY_CONTAINS(log(), "--no-install-recommends qt6-base-dev\n-m pip install torch==2.11.0");

        const Finished second = setUp();
        QCOMPARE(second.code, 0);
        QCOMPARE(second.out + second.err + log(), "");
    }

    void usesATorchThatIsAlreadyThere() {
        scratch_->write("qt", "");
        QCOMPARE(setUp("/opt/libtorch").code, 0);
        QCOMPARE(log(), "");
        scratch_->write("bin/torch", "");
        QCOMPARE(setUp().code, 0);
        QCOMPARE(log(), "");
    }
};

LRLAB_SUITE(SetupTest)
#include "setup_test.moc"
