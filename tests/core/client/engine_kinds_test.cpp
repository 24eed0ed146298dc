#include "core/base/json.h"
#include "core/client/engine_kinds.h"
#include "core/schema/spec_json.h"
#include "tests/support/fixtures.h"

using namespace lrlab;
using namespace lrlab::test;

class EngineKindsTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

    /// Runs the command with stand-ins for ssh, srun and the engines, which print their words one a line.
    QStringList wordsOf(const Json& engine, const std::string& script = {}) const {
        const QByteArray say = "printf '%s\\n' \"${0##*/}\" \"$@\"; ";
        scratch_.script("ssh", say + "for last; do :; done; exec sh -c \"$last\"");
        for (const char* name : {"srun", "my engine", "python3"}) {
            scratch_.script(name, say);
        }
        const std::string command = engineCommand(readSpec(engine, engineKinds(), ""), script);
        const Finished ran =
            runProgram("env", {"HOME=" + scratch_.path(), "PATH=" + scratch_.path() + ":/usr/bin:/bin", "sh",
                               "-c", command.c_str()});
        return (ran.out + ran.err).split('\n', Qt::SkipEmptyParts);
    }

private slots:
    void sshGetsItsOptionsAndTheFarShellItsWords() {
        const QStringList words = wordsOf({{"kind", "ssh"},
                                           {"host", "-oProxyCommand=x"},
                                           {"port", 2222},
                                           {"options", "-i ~/key"},
                                           {"program", "~/my engine"},
                                           {"device", "cuda:1"}});
        QCOMPARE(words.first(5), (QStringList{"ssh", "-p", "2222", "-i", scratch_.filePath("key")}));
        QCOMPARE(words[words.indexOf("--") + 1], "-oProxyCommand=x");
        QCOMPARE(words.last(4), (QStringList{"my engine", "serve", "--device", "cuda:1"}));
    }

    void aScriptsPathStaysText() {
        const std::string script = "/it's a $(echo trap); `x` \"model\"*.py";
        for (const Json& engine :
             {Json{{"kind", "ssh"}, {"host", "box"}}, Json{{"kind", "slurm"}, {"host", "login"}},
              Json{{"kind", "command"}, {"python_command", "python3 -m lrlab"}}}) {
            QCOMPARE(wordsOf(engine, script).last(4),
                     (QStringList{"python3", "-m", "lrlab", script.c_str()}));
        }
    }

    void srunAsksForWhatTheFormSays() {
        QCOMPARE(wordsOf({{"kind", "slurm"},
                          {"partition", "a b"},
                          {"cpus", 4},
                          {"time", "2:00:00"},
                          {"options", "--mem=16G;x"}}),
                 (QStringList{"srun", "--job-name=lrlab", "--ntasks=1", "--partition=a b", "--gres=gpu:1",
                              "--cpus-per-task=4", "--time=2:00:00", "--mem=16G;x", "lrlab-cli", "serve"}));
        QCOMPARE(wordsOf({{"kind", "slurm"}, {"gpus", 0}}).size(), 5);
    }

    void aCommandWithNoPythonSaysSo() {
        VERIFY_CONTAINS(refusalOf([this] { wordsOf({{"kind", "command"}, {"command", "x"}}, "model.py"); }),
                        "no command for Python");
    }
};

LRLAB_SUITE(EngineKindsTest)
#include "engine_kinds_test.moc"
