#include <gtest/gtest.h>

TEST(Orbit, Passes) { EXPECT_EQ(2, 1 + 1); }

TEST(Orbit, Fails) {
  EXPECT_EQ(400, 180);
  EXPECT_TRUE(false) << "and again";
}

TEST(Orbit, Skipped) { GTEST_SKIP() << "needs 8 GPUs"; }

TEST(Orbit, DISABLED_Later) {}

struct Pad : testing::Test {
  static void SetUpTestSuite() { FAIL() << "no pad"; }
};

TEST_F(Pad, Holds) {}
