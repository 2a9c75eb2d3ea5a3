# What the formulas expect of a study: a field, or a column of statements, with the input's name or one of its headings.
# A formula here serves only if there is none. ttm and quarterly leave a balance as it is, and activity is not carried
# over a gap.

# Market data

input "close" {
  about    = "The unadjusted share price"
  headings = ["收盘价"]
}

input "volume" {
  about   = "Shares traded"
  measure = "activity"
}

input "traded_value" {
  about    = "The value of the shares traded"
  headings = ["amount", "成交额", "成交金额"]
  formula  = volume * close
  measure  = "activity"
}

input "float_shares" {
  about    = "Floating shares"
  headings = ["float_share", "liqa_share", "流通股本"]
  measure  = "balance"
}

input "market_value" {
  about    = "The market value of the floating shares"
  headings = ["float_mcap", "流通市值"]
  formula  = close * float_shares
}

input "turnover" {
  about   = "Shares traded, as a fraction of the floating shares"
  formula = volume / float_shares
  measure = "activity"
}

input "listing_date" {
  about    = "The day of listing, as a date or as 20240131"
  headings = ["list_date", "ipo_date", "上市日期"]
}

input "analysts" {
  about    = "The number of analysts with a forecast"
  headings = ["analyst_count"]
}

input "forecast_eps" {
  about = "Analysts' mean forecast of a year's EPS"
}

input "forecast_profit" {
  about = "Analysts' mean forecast of a year's net profit"
}

input "forecast_growth" {
  about = "Analysts' forecast of five years' growth in EPS"
}

# Balance sheet

input "total_assets" {
  about    = "Total assets"
  headings = ["资产总计"]
  measure  = "balance"
}

input "current_assets" {
  about    = "Current assets"
  headings = ["total_cur_assets", "total_current_assets", "流动资产合计"]
  measure  = "balance"
}

input "cash_equivalents" {
  about    = "Cash and equivalents"
  headings = ["cash", "money_cap", "cash_and_equivalents", "货币资金"]
  measure  = "balance"
}

input "short_term_investments" {
  about    = "Short-term investments"
  headings = ["trad_asset", "交易性金融资产"]
  measure  = "balance"
}

input "receivables" {
  about    = "Accounts receivable"
  headings = ["accounts_receiv", "accounts_receivable", "应收账款"]
  measure  = "balance"
}

input "inventory" {
  about    = "Net inventory"
  headings = ["inventories", "存货"]
  measure  = "balance"
}

input "fixed_assets" {
  about    = "Net fixed assets"
  headings = ["fix_assets", "固定资产"]
  measure  = "balance"
}

input "total_liabilities" {
  about    = "Total liabilities"
  headings = ["total_liab", "负债合计"]
  measure  = "balance"
}

input "current_liabilities" {
  about    = "Current liabilities"
  headings = ["total_cur_liab", "total_current_liabilities", "流动负债合计"]
  measure  = "balance"
}

input "short_term_debt" {
  about    = "Short-term borrowings"
  headings = ["st_borr", "短期借款"]
  measure  = "balance"
}

input "long_term_debt" {
  about    = "Long-term borrowings"
  headings = ["lt_borr", "长期借款"]
  measure  = "balance"
}

input "dividends_payable" {
  about    = "Dividends payable"
  headings = ["div_payable", "应付股利"]
  measure  = "balance"
}

input "equity" {
  about    = "Equity of the parent's shareholders"
  headings = ["total_hldr_eqy_exc_min_int", "shareholders_equity", "归属于母公司股东权益合计"]
  measure  = "balance"
}

input "minority_interest" {
  about    = "Minority interests"
  headings = ["minority_int", "少数股东权益"]
  measure  = "balance"
}

input "total_shares" {
  about    = "All shares in issue"
  headings = ["total_share", "总股本"]
  measure  = "balance"
}

input "share_capital" {
  about    = "Share capital, which is the number of shares at a par value of 1"
  headings = ["股本"]
  formula  = total_shares
  measure  = "balance"
}

input "employees" {
  about    = "The number of employees"
  headings = ["员工总数"]
  measure  = "balance"
}

# Income statement

input "total_revenue" {
  about    = "Total operating revenue"
  headings = ["营业总收入"]
}

input "revenue" {
  about    = "Revenue"
  headings = ["sales", "营业收入"]
}

input "other_income" {
  about    = "Other business income"
  headings = ["oth_b_income", "其他业务收入"]
}

input "cost_of_sales" {
  about    = "Cost of sales"
  headings = ["oper_cost", "cost_of_revenue", "营业成本"]
}

input "selling_expense" {
  about    = "Selling expense"
  headings = ["sell_exp", "销售费用"]
}

input "admin_expense" {
  about    = "Administrative expense"
  headings = ["admin_exp", "管理费用"]
}

input "financial_expense" {
  about    = "Financial expense"
  headings = ["fin_exp", "财务费用"]
}

input "operating_profit" {
  about    = "Operating profit"
  headings = ["operate_profit", "operating_income", "营业利润"]
}

input "pretax_profit" {
  about    = "Profit before tax"
  headings = ["total_profit", "pretax_income", "利润总额"]
}

input "income_tax" {
  about    = "Income tax"
  headings = ["所得税费用"]
}

input "net_profit" {
  about    = "Net profit"
  headings = ["n_income", "net_profit", "net_income", "净利润"]
}

input "eps" {
  about    = "Earnings per share"
  headings = ["basic_eps", "基本每股收益"]
}

# Cash flow statement

input "operating_cash_flow" {
  about    = "Net cash flow from operations"
  headings = ["n_cashflow_act", "经营活动产生的现金流量净额"]
}

input "net_cash_flow" {
  about    = "The net increase in cash"
  headings = ["n_incr_cash_cash_equ", "现金及现金等价物净增加额"]
}

input "capex" {
  about    = "Capital expenditure"
  headings = ["c_pay_acq_const_fiolta", "capital_expenditure"]
}

input "depreciation" {
  about    = "Depreciation of fixed assets"
  headings = ["depr_fa_coga_dpba", "固定资产折旧"]
}
