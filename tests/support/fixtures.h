#pragma once

#include "core/results/run_result.h"
#include "tests/support/suite.h"

#include <QJsonObject>
#include <QTemporaryDir>
#include <QTest>

/// Passes when the text holds the part, and shows the text when it does not.
#define VERIFY_CONTAINS(text, part)                                                                          \
    do {                                                                                                     \
        const QString& wholeText = (text);                                                                   \
        QVERIFY2(wholeText.contains(part), qPrintable(wholeText));                                           \
    } while (false)

/// Waits as long as a loaded machine may need for training.
#define EVENTUALLY(condition) QVERIFY2(QTest::qWaitFor([&] { return condition; }, 60000), #condition)

namespace lrlab::test {

inline constexpr const char* spiralsTask =
    R"("data": {"source": "spirals"}, "model": {"kind": "mlp", "hidden": [16, 8]})";

/// A project file's text from the members after its format number.
std::string projectOf(const std::string& members);
PlanPtr planOf(const std::string& members);
Numbers valuesOf(const Plan& plan, Channel channel = Channel::Lr, std::size_t group = 0);

/// The message of the InputError that `work` throws, or `(accepted)`.
QString refusalOf(const std::function<void()>& work);

/// Empty when the two agree within the tolerances; else the first difference.
QString difference(const Numbers& got, const Numbers& wanted, double relative, double absolute = 1e-15);

/// Adds a `reference` column with a row for each case of tests/cases/NAME.json.
void addCases(const QString& name);
Numbers numbersOf(const QJsonValue& array);

/// A series that has one for each group, by the group's place in the result's plan.
inline const Series& groupSeries(const RunResult& result, std::string_view kind, std::size_t group) {
    return result.series(metric::ofGroup(kind, result.plan->groups.at(group).name));
}
std::vector<Step> stepsOf(const Series& series);

QByteArray contentsOf(const QString& path);

/// An IDX file of bytes, with sides under 128.
QByteArray idx(const std::vector<int>& shape, const QByteArray& values);

/// A temporary folder to put files in.
class Scratch : public QTemporaryDir {
public:
    QString write(const QString& name, const QByteArray& bytes) const;
    QString project(const std::string& members) const;
    /// An executable shell script.
    QString script(const QString& name, const QByteArray& body) const;
};

/// Whether the rough suites run at their full length, as `./run test --thorough` asks.
bool isThorough();

QString cliPath();

struct Finished {
    int code = -1;
    QString out;
    QString err;

    QJsonObject json() const;
};

Finished runProgram(const QString& program, const QStringList& arguments, const QByteArray& input = {});
inline Finished cli(const QStringList& arguments, const QByteArray& input = {}) {
    return runProgram(cliPath(), arguments, input);
}

/// The rows of a CSV text, each by the header's names.
QList<QMap<QString, QString>> csvRows(const QString& text);
Numbers column(const QList<QMap<QString, QString>>& rows, const QString& name, const QString& group = {});

} // namespace lrlab::test
