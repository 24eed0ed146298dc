#pragma once

#include <QTest>

// A few programs hold all the suites. `PROGRAM SUITE [QT TEST ARGUMENTS]` runs one, in a process of its own.
namespace lrlab::test {

using SuiteMain = int (*)(int argc, char** argv);

/// The suite is named for its source file.
bool addSuite(const char* source, SuiteMain main) noexcept;

template <class Application, class Suite> int runSuite(int argc, char** argv) {
    const Application application(argc, argv);
    QCoreApplication::setAttribute(Qt::AA_Use96Dpi);
    Suite suite;
    return QTest::qExec(&suite, argc, argv);
}

} // namespace lrlab::test

/// Ends a suite's source, for a suite that has a `main` of its own.
#define LRLAB_SUITE_WITH_MAIN(Suite, ...)                                                                    \
    [[maybe_unused]] const bool added##Suite = lrlab::test::addSuite(__FILE__, __VA_ARGS__);
#define LRLAB_SUITE(Suite) LRLAB_SUITE_WITH_MAIN(Suite, lrlab::test::runSuite<QCoreApplication, Suite>)
#define LRLAB_WINDOW_SUITE(Suite) LRLAB_SUITE_WITH_MAIN(Suite, lrlab::test::runSuite<QApplication, Suite>)
