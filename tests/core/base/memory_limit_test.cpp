#include "core/base/memory_limit.h"
#include "tests/support/fixtures.h"

using namespace lrlab;
using namespace lrlab::test;

class MemoryLimitTest : public QObject {
    Q_OBJECT

private slots:
    void itIsTheLeastOfTheOwnGroups_data() { addCases("memory-limits"); }
    void itIsTheLeastOfTheOwnGroups() {
        QFETCH(QJsonObject, reference);
        const Scratch root;
        const QJsonObject files = reference["files"].toObject();
        for (const QString& name : files.keys()) {
            root.write(name, files[name].toString().toUtf8());
        }
        QCOMPARE(memoryLimit(root.path().toStdString()), reference["bytes"].toDouble());
    }
};

LRLAB_SUITE(MemoryLimitTest)
#include "memory_limit_test.moc"
