#include "engine/core/number_text.h"
#include "engine/core/shape_text.h"
#include "engine/core/text.h"
#include "engine/plan/parse_problem.h"
#include "tests/support/jobs.h"

using namespace matlens;
using namespace matlens::test;

class ParsingTest : public QObject {
  Q_OBJECT

  static Result<NamedShape> parse(std::string_view text) {
    Dimensions known{{"B", 8}, {"H", 2}, {"D", 64}, {"ctx", 128}};
    return parseShape(text, known);
  }

 private slots:
  void readsShapesAsPeopleWriteThem() {
    for (const char* text : {"8,128",
                             "8x128",
                             "8X128",
                             "8 × 128",
                             "8 x 128",
                             "[8, 128]",
                             "(8, 128,)",
                             "8 128",
                             "8;128",
                             " 8\t128\n",
                             "{8, 128}",
                             "torch.Size([8, 128])",
                             "TensorShape([8, 128])",
                             "shape=(8, 128)",
                             "f32[8,128]",
                             "batch=8, seq=128",
                             "batch: 8, 2*64",
                             "B,H*D",
                             "B, ctx",
                             "B x ctx",
                             "Bx128",
                             "8,\u00a0128",
                             "8\uff0c128",
                             "8, 1_28",
                             "n=8, n * 16"}) {
      const auto shape = parse(text);
      QVERIFY2(shape && shape->sizes == Shape({8, 128}), text);
    }
    QCOMPARE(must(parse("(5,)")).sizes, Shape{5});
    QCOMPARE(must(parse("()")).sizes, Shape{});
    QCOMPARE(must(parse("0x3")).sizes, Shape({0, 3}));
    QCOMPARE(must(parse("batch=8, 3, H*D")).names, std::vector<std::string>({"batch", "", "H*D"}));
  }

  void namesTheCauseOfABadShape() {
    for (const auto& [text, cause] : std::initializer_list<std::pair<const char*, const char*>>{
             {"8,1,024", "not 1,024"},
             {"8,,3", "Expected a size"},
             {"[8, 3", "closing ']'"},
             {"8, 2.5", "whole numbers"},
             {"8, 4k", "whole numbers"},
             {"8, -3", "0 or more"},
             {"8, -1", "unknown size"},
             {"None, 3", "unknown size"},
             {"?, 3", "unknown size"},
             {"8, T", "T=8"},
             {"8x", "missing"},
             {"8*", "missing"},
             {"8, [3]", "Brackets"},
             {"99999999999999999999", "limit"},
             {"4294967296, 4294967296", "limit"},
             {"4294967296*4294967296", "limit"},
             {"0, 4294967296, 4294967296", "limit"}}) {
      VERIFY_CONTAINS(refusal(parse(text)).message, cause);
    }
  }

  void allowsRanksUpTo64() {
    std::string text;
    for (int axis = 0; axis < 64; ++axis) text += "1,";
    QCOMPARE(std::ssize(must(parse(text)).sizes), 64);
    QCOMPARE(refusal(parse(text + "1")).code, ErrorCode::Limit);
  }

  void readsFactors() {
    for (const char* text : {"0.125", "0,125", " 1/8 ", "1/sqrt(64)", "1.25E-1", "+.125"}) {
      QCOMPARE(must(parseValue(text)), Value(0.125));
    }
    QCOMPARE(must(parseValue("(1e-1 - 2e+1j)")), Value(0.1, -20));
    QCOMPARE(must(parseValue("-i")), Value(0, -1));
    QCOMPARE(must(parseValue("1,5")), Value(1.5));
    VERIFY_CONTAINS(refusal(parseValue("1,500")).message, "1.500 or 1500");
    VERIFY_CONTAINS(refusal(parseValue("half")).message, "not a number");
  }

  void readsTypesInAnySpelling() {
    for (const char* text : {"f16", "F16", "float16", "torch.float16", "half", "FP16"})
      QCOMPARE(must(parseDType(text)), DType::F16);
    QVERIFY(!parseDType("int8"));
  }

  void blamesTheRightField() {
    const auto fieldOf = [](const ProblemText& text) { return refusal(parseProblem(text)).field; };
    QCOMPARE(fieldOf({.a = "", .b = "3"}), "a");
    QCOMPARE(fieldOf({.a = "3", .b = "absent.npy"}), "b");
    QCOMPARE(fieldOf({.a = "3", .b = "3", .heads = "0"}), "heads");
    QCOMPARE(fieldOf({.a = "3", .b = "3", .alpha = "1j"}), "alpha");
    QCOMPARE(fieldOf({.a = "3", .b = "3", .beta = "1e39"}), "beta");
    QCOMPARE(fieldOf({.a = "3", .b = "3", .alpha = "nan"}), "alpha");
    QCOMPARE(fieldOf({.a = "3", .b = "3", .dimensions = "8"}), "dim");
    QCOMPARE(fieldOf({.a = "3", .b = "3", .transposeB = true, .adjointB = true}), "b");
  }

  void sharesNamesBetweenOperands() {
    const Problem problem =
        must(parseProblem({.a = "batch=2, T, 4", .b = "batch, 4, T", .dimensions = "T=7"}));
    QCOMPARE(problem.b.shape, Shape({2, 4, 7}));
  }

  void readsUnknownSizes() {
    const Problem problem = must(
        parseOpenProblem({.a = "(None, T, 2*H*D)", .b = "batch=?, -1, n=4", .dimensions = "H=3"}));
    QCOMPARE(formatSizes(problem.a.sizes()) + formatSizes(problem.b.sizes()),
             "[?, T, 6*D][batch, ?2, 4]");
    QCOMPARE(std::ssize(problem.names), 7);
    QCOMPARE(formatSizes(must(parseOpenProblem({.a = "BxTx64", .b = "max_len"})).a.sizes()),
             "[B, T, 64]");
    QCOMPARE(must(parseProblem({.a = "n, 3", .b = "3, n=5"})).a.shape, Shape({5, 3}));
    QCOMPARE(
        must(parseProblem({.a = "3, E", .b = "E", .heads = "H", .dimensions = "H=4, E=H*8"})).heads,
        4);
    VERIFY_CONTAINS(refusal(parseProblem({.a = "B, T", .b = "T"})).message, "B, T have no size");
    VERIFY_CONTAINS(refusal(parseProblem({.a = "n=3", .b = "3", .dimensions = "n=4"})).message,
                    "labels it as 3");
    VERIFY_CONTAINS(refusal(parseOpenProblem({.a = "n=2*n", .b = "n"})).message, "not by itself");
  }

  void bindsANameWhereItIsBound() {
    const ProblemText text{.a = "len=80, n=8, T", .b = "T, ?", .dimensions = "D=2"};
    QCOMPARE(withSize(text, "n", 5).a, "len=80, n=5, T");
    QCOMPARE(withSize(text, "n", std::nullopt).a, "len=80, n, T");
    QCOMPARE(withSize(text, "D", std::nullopt).dimensions, "");
    QCOMPARE(must(parseProblem(withSize(withSize(text, "T", 7), "?", 9))).b.shape, Shape({7, 9}));
  }

  void takesTheTypeOfALabel() {
    QCOMPARE(must(parseProblem({.a = "bf16[2,3]", .b = "3"})).dtype, DType::BF16);
    QCOMPARE(must(parseProblem({.a = "f16[2]", .b = "[[1.5],[2]]"})).dtype, DType::F16);
  }

  void quotesArgumentsForTheShell() {
    QCOMPARE(toArguments({.a = "it's $(x).npy", .b = "3,4", .alpha = "-1", .transposeB = true}),
             R"('it'\''s $(x).npy' 3,4 --transpose-b --alpha=-1)");
  }

  void formatsForPeople() {
    QCOMPARE(formatSeconds(41.23e-6), "41.2 µs");
    QCOMPARE(formatSeconds(0.9999), "1 s");
    QCOMPARE(formatBytes(3.25e9), "3.25 GB");
    QCOMPARE(formatNumber(1043), "1043");
    QCOMPARE(formatNumber(-3.1e-7), "-3.1e-7");
    QCOMPARE(formatShare(0.123), "12%");
    QCOMPARE(formatShare(35), "35×");
  }
};

QTEST_APPLESS_MAIN(ParsingTest)
#include "parsing_test.moc"
