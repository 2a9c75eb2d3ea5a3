# Every function and operator, on every day. operators.py computes the same columns.

returns {
  path = "prices.csv"
  kind = "prices"
}

status { path = "status.csv" }
industries "sector" { path = "sectors.csv" }
statements "reports" { path = "statements.csv" }
field "volume" { path = "volume.csv" }
field "listed_on" { path = "listings.csv" }

characteristics "operators" {
  every = "period"

  inputs {
    r    = returns
    s    = lag(returns, 1)
    v    = log(volume)
    tied = sign(r) + sign(s)
  }

  formulas {
    arithmetic  = (r + s) * -v / (r - 1)
    modulo      = v % 0.7
    comparisons = (tied < 0) + 2 * (tied <= 0) + 4 * (tied > 0) + 8 * (tied >= 0) + 16 * (tied == 2) + 32 * (tied != 0)
    logic       = (r > 0 && s > 0) + 2 * (r > 0 || s > 0) + 4 * !(r > 0)
    conditional = r > 0 ? v : null
    by_zero     = v / tied
    elementary  = abs(r) + sqrt(v) + exp(r) + pow(v, 1.5)
    log_of_any  = log(r)
    extremes    = min(r, s, 0) + 10 * max(r, s)
    coalesced   = coalesce(r, s, 7) + is_missing(r)
    years       = years_since(listed_on)
    is_halted   = halted
    is_news     = announced

    lag_3        = lag(prices, periods(3))
    lag_week     = lag(prices, weeks(2))
    lag_month    = lag(prices, months(1))
    lag_quarter  = lag(prices, quarters(1))
    change_5     = change(prices, 5)
    growth_month = growth(prices, months(2))
    each_week    = weekly(prices)
    each_month   = coalesce(monthly(prices), 0)
    grown        = cumulative(r)
    smoothed     = ewma(r, 7)

    count_20    = count(r, 20)
    sum_20      = sum(r, 20)
    mean_20     = mean(r, periods(20, 3))
    mean_weeks  = mean(r, weeks(3, 4))
    mean_months = mean(r, months(2, 4))
    variance_20 = variance(r, 20)
    std_20      = std(v, 20)
    skew_20     = skew(r, 20)
    kurt_20     = kurt(r, 20)
    compound_20 = compound(r, 20)
    highest_20  = highest(r, 20)
    lowest_20   = lowest(r, 20)
    latest_3    = latest(r, 3)
    streak_4    = streak(r > 0, 4)
    cov_20      = covariance(r, s, 20)
    corr_20     = correlation(r, v, 20)

    slope_30         = slope(r, [s, v], 30)
    slope_sum_30     = slope_sum(r, [s, v], 30)
    intercept_30     = intercept(r, [s, v], 30)
    r2_30            = r2(r, [s, v], 30)
    residual_std_30  = residual_std(r, [s, v], 30)
    residual_skew_30 = residual_skew(r, [s, v], 30)
    residual_kurt_30 = residual_kurt(r, [s, v], 30)

    mean_across       = cross_mean(r)
    weighted_across   = cross_mean(r, volume, industry)
    median_across     = cross_median(r, sector)
    rank_across       = rank(tied)
    rank_in_sector    = rank(r, industry)
    trim_robust       = trim(r)
    trim_share        = trim(r, 0.1, industry)
    z_across          = zscore(r)
    z_in_sector       = zscore(v, industry)
    neutral           = neutralize(r, v, s)
    neutral_in_sector = neutralize(r, industry, v)
    nested            = mean(rank(std(r, 10)), 10)

    as_reported   = revenue
    trailing      = ttm(revenue)
    single        = quarterly(revenue)
    quarters_back = lag(reports.equity, quarters(2))
    quarters_mean = mean(quarterly(net_profit), quarters(6))
    as_known_then = lag(equity, 10)
  }
}
