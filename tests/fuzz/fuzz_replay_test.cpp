#include "tests/fuzz/trial.h"
#include "tests/support/fixtures.h"

#include <QDir>

using namespace lrlab;
using namespace lrlab::test;

class FuzzReplayTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

    static QDir casesOf(const Kind& source) {
        return {QString::fromStdString("tests/cases/fuzz/" + source.name)};
    }

    /// Empty when the input is read; it starts with `broken` when a rule is.
    QString outcomeOf(const QString& source, const QByteArray& input) const {
        try {
            return QString::fromStdString(
                tryInput(source.toStdString(), input.toStdString(), scratch_.path().toStdString()));
        } catch (const std::exception& error) {
            return QString("broken: ") + error.what();
        }
    }

private slots:
    void everySourceOfOwnFilesHasSeeds() {
        for (const Kind* source : dataSources()) {
            QCOMPARE(!casesOf(*source).entryList({"seed-*"}).isEmpty(), dataSource(Spec(*source)).isOwn());
        }
    }

    void keptInputsAreReadOrRefused_data() {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QByteArray>("input");
        QTest::addColumn<bool>("isSeed");
        for (const Kind* source : dataSources()) {
            for (const QFileInfo& file : casesOf(*source).entryInfoList(QDir::Files)) {
                QTest::addRow("%s/%s", source->name.c_str(), qPrintable(file.fileName()))
                    << QString::fromStdString(source->name) << contentsOf(file.filePath())
                    << file.fileName().startsWith("seed-");
            }
        }
    }
    void keptInputsAreReadOrRefused() {
        QFETCH(QString, source);
        QFETCH(QByteArray, input);
        QFETCH(bool, isSeed);
        const QString whole = outcomeOf(source, input);
        QVERIFY2(isSeed ? whole.isEmpty() : !whole.startsWith("broken"), qPrintable(whole));
        constexpr int cuts = 12;
        for (int cut = 0; cut < cuts; ++cut) {
            const QString shortened = outcomeOf(source, input.left(input.size() * cut / cuts));
            QVERIFY2(!shortened.startsWith("broken"), qPrintable(shortened));
        }
    }
};

QTEST_GUILESS_MAIN(FuzzReplayTest)
#include "fuzz_replay_test.moc"
