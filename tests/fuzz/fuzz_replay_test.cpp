#include "tests/fuzz/text_readers.h"
#include "tests/support/fixtures.h"

#include <QDir>

using namespace lrlab;
using namespace lrlab::test;

class FuzzReplayTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

    static QDir casesOf(const std::string& reader) {
        return {QString::fromStdString("tests/cases/fuzz/" + reader)};
    }

    /// Empty when the input is read; it starts with `broken` when a rule is.
    QString outcomeOf(const QString& source, const QByteArray& input) const {
        try {
            return QString::fromStdString(
                tryReader(source.toStdString(), input.toStdString(), scratch_.path().toStdString()));
        } catch (const std::exception& error) {
            return QString("broken: ") + error.what();
        }
    }

private slots:
    void everySourceOfOwnFilesHasSeeds() {
        for (const Kind* source : dataSources()) {
            QCOMPARE(!casesOf(source->name).entryList({"seed-*"}).isEmpty(),
                     dataSource(Spec(*source)).isOwn());
        }
    }

    void keptInputsAreReadOrRefused_data() {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QByteArray>("input");
        QTest::addColumn<bool>("isSeed");
        for (const QString& reader : casesOf("").entryList(QDir::Dirs | QDir::NoDotAndDotDot)) {
            for (const QFileInfo& file : casesOf(reader.toStdString()).entryInfoList(QDir::Files)) {
                QTest::addRow("%s/%s", qPrintable(reader), qPrintable(file.fileName()))
                    << reader << contentsOf(file.filePath()) << file.fileName().startsWith("seed-");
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

LRLAB_SUITE(FuzzReplayTest)
#include "fuzz_replay_test.moc"
