#include "core/project/project_file.h"
#include "tests/core/import/importing.h"

using namespace lrlab;
using namespace lrlab::test;

class ImportExportsTest : public QObject {
    Q_OBJECT

    const std::string code_ = sampleFile("exported.py.txt");
    const Numbers rates_{0.5, 0.25, 1e-5};

private slots:
    void aProjectIsTheSameInEitherSyntax() {
        const Project project = importText(sampleFile("groups.yaml"), {}).project;
        QCOMPARE(project.groups[2].name, "007");
        QCOMPARE(project.groups[0].lrScale, 0.1);
        QVERIFY(importText(projectText(project), {}).project == project);
        VERIFY_CONTAINS(importRefusal("lrlab: 1\nsteps: 3\nlr: -1\n"), "lr: expected a number of at least 0");
    }

    void pythonGivesItsNotedDesign() {
        for (const std::string& text :
             {code_, replaceAll(code_, "\n", "\r\n"), replaceAll(code_, "    ", "\t")}) {
            QCOMPARE(importedRates(text), rates_);
            QCOMPARE(importNotices(text), "");
        }
    }

    void editsAreNoticed() {
        for (const std::string& text : {replaceAll(code_, "min(", "max("), code_ + "rate = None\n"}) {
            QCOMPARE(importedRates(text), rates_);
            VERIFY_CONTAINS(importNotices(text), "edited since");
        }
    }

    void damageIsRefused() {
        const Sayings cases{
            {code_.substr(0, code_.find("# lrlab")), "never runs code"},
            {code_.substr(0, code_.size() - 9), "line 14: the design is damaged"},
            {replaceAll(code_, "design ", "design x"), "expected a checksum"},
            {replaceAll(code_, "\nRATES =", "\nOTHER ="), "a list named \"RATES\""},
            {replaceAll(code_, "0.25", "1 / 4"), "line 5: expected a number in RATES, got \"1 / 4\""}};
        for (const auto& [text, message] : cases) {
            VERIFY_CONTAINS(importRefusal(text), message);
        }
    }
};

LRLAB_SUITE(ImportExportsTest)
#include "import_exports_test.moc"
