package risk

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

var optionTypes = map[reflect.Type]OptionType{
	reflect.TypeFor[bool]():     Bool,
	reflect.TypeFor[int]():      Int,
	reflect.TypeFor[float64]():  Float,
	reflect.TypeFor[string]():   String,
	reflect.TypeFor[[]string](): Strings,
}

// Describe reads a component's options from the tags of its fields, those of embedded structs included:
//
//	Decay  float64 `option:"decay" min:"0" max:"1" help:"how much of its score a set keeps each period"`
//	Solver string  `option:"solver" choices:"accelerated,em"`
//	Index  string  `option:"index" reads:"series"`
//
// A field's present value is the option's default. A field may be a bool, int, float64, string or []string,
// or a pointer to one, which stays nil if the option is left out.
func Describe(c Component) (Description, error) {
	d := Description{Info: c.Info()}
	switch c.(type) {
	case Estimator:
		d.Kind = KindEstimator
	case Selector:
		d.Kind = KindSelector
	case Predictor:
		d.Kind = KindPredictor
	default:
		return d, fmt.Errorf("%T has neither an Estimator's Fit method, a Selector's Select nor a Predictor's Train", c)
	}
	value := reflect.Indirect(reflect.ValueOf(c))
	if value.Kind() != reflect.Struct {
		return d, nil
	}
	for _, field := range reflect.VisibleFields(value.Type()) {
		if field.Tag.Get("option") == "" {
			continue
		}
		option, err := describeField(field, value.FieldByIndex(field.Index))
		if err != nil {
			return d, fmt.Errorf("%T.%s: %w", c, field.Name, err)
		}
		d.Options = append(d.Options, option)
	}
	return d, nil
}

func describeField(field reflect.StructField, value reflect.Value) (Option, error) {
	valueType := field.Type
	if valueType.Kind() == reflect.Pointer {
		valueType, value = valueType.Elem(), value.Elem()
	}
	option := Option{Name: field.Tag.Get("option"), Type: optionTypes[valueType], Help: field.Tag.Get("help")}
	if option.Type == "" || !field.IsExported() {
		return option, errors.New("an option is an exported bool, int, float64, string or []string, or a pointer to one")
	}
	if value.IsValid() {
		option.Default = value.Interface()
	}
	if choices := field.Tag.Get("choices"); choices != "" {
		option.Choices = strings.Split(choices, ",")
	}
	option.Reads = Input(field.Tag.Get("reads"))
	if isText := option.Type == String || option.Type == Strings; option.Reads != "" &&
		(!isText || option.Reads != InputSeries && option.Reads != InputField) {
		return option, errors.New(`tag reads: it is "series" or "field", on a string or a []string`)
	}
	for key, bound := range map[string]**float64{"min": &option.Min, "max": &option.Max} {
		if text := field.Tag.Get(key); text != "" {
			number, err := strconv.ParseFloat(text, 64)
			if err != nil {
				return option, fmt.Errorf("tag %s: %w", key, err)
			}
			*bound = &number
		}
	}
	return option, nil
}

// Configure returns a copy of the component with the given options set. With none, it checks the present values.
func Configure[C Component](c C, options Options) (C, error) {
	d, err := Describe(c)
	if err != nil {
		return c, err
	}
	resolved, err := d.Resolve(options)
	if err != nil || len(d.Options) == 0 {
		return c, err
	}
	original := reflect.Indirect(reflect.ValueOf(c))
	clone := reflect.New(original.Type())
	clone.Elem().Set(original)
	for _, field := range reflect.VisibleFields(original.Type()) {
		if option, ok := resolved[field.Tag.Get("option")]; ok {
			target := clone.Elem().FieldByIndex(field.Index)
			if field.Type.Kind() == reflect.Pointer {
				target.Set(reflect.New(field.Type.Elem()))
			}
			reflect.Indirect(target).Set(reflect.ValueOf(option))
		}
	}
	if reflect.TypeOf(c).Kind() != reflect.Pointer {
		clone = clone.Elem()
	}
	return clone.Interface().(C), nil
}
