using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using MessagePack;
using Reader = MessagePack.MessagePackReader;
using Writer = MessagePack.MessagePackWriter;

namespace Footing;

/// <summary>The codecs that the generated ones are made of.</summary>
internal abstract class BasicCodecs
{
    private const int MaxDepth = 24;

    public static readonly Codec<string> Text = new(
        MessagePackType.String, (ref Reader r) => r.ReadString()!, (ref Writer w, string text) => w.Write(text));

    public static readonly Codec<bool> Flag = new(
        MessagePackType.Boolean, (ref Reader r) => r.ReadBoolean(), (ref Writer w, bool flag) => w.Write(flag));

    public static readonly Codec<double> Number = new(
        MessagePackType.Float, (ref Reader r) => r.ReadDouble(), (ref Writer w, double number) => w.Write(number));

    public static readonly Codec<long> Integer = new(
        MessagePackType.Integer, (ref Reader r) => r.ReadInt64(), (ref Writer w, long integer) => w.Write(integer));

    public static readonly Codec<Verdict> Verdict = new(
        MessagePackType.Integer, (ref Reader r) => (Verdict)r.ReadInt32(), (ref Writer w, Verdict it) => w.Write((int)it));

    public static readonly Codec<Vec3> Vec3 = RowOf<Vec3>();
    public static readonly Codec<Quat> Quat = RowOf<Quat>();

    /// <summary>For calls that are newer than this client: dictionaries, arrays and plain values.</summary>
    public static readonly Codec<object?> Anything = new(
        MessagePackType.Unknown, (ref Reader r) => ReadAny(ref r, 0), (ref Writer w, object? it) => WriteAny(ref w, it, 0));

    public static Codec<T> MapOf<T>(Func<T> create) where T : WireMap => new(
        MessagePackType.Map, (ref Reader r) => Keys.Read(ref r, create()), (ref Writer w, T map) => Keys.Write(ref w, map));

    public static Codec<T> RowOf<T>() where T : struct, IWireRow => new(MessagePackType.Array, Values.Read<T>, Values.Write);

    public static Codec<T?> ValueOrNil<T>(Codec<T> codec) where T : struct => new(
        codec.Form,
        (ref Reader r) => r.TryReadNil() ? null : codec.Read(ref r),
        (ref Writer w, T? value) =>
        {
            if (value is null) w.WriteNil();
            else codec.Write(ref w, value.Value);
        });

    public static Codec<T?> ReferenceOrNil<T>(Codec<T> codec) where T : class => new(
        codec.Form,
        (ref Reader r) => r.TryReadNil() ? null : codec.Read(ref r),
        (ref Writer w, T? value) =>
        {
            if (value is null) w.WriteNil();
            else codec.Write(ref w, value);
        });

    public static Codec<T[]> ArrayOf<T>(Codec<T> codec) => new(
        MessagePackType.Array,
        (ref Reader r) =>
        {
            var items = new T[r.ReadArrayHeader()];
            for (int i = 0; i < items.Length; i++) items[i] = codec.Read(ref r);
            return items;
        },
        (ref Writer w, T[] items) =>
        {
            w.WriteArrayHeader(items.Length);
            foreach (var item in items) codec.Write(ref w, item);
        });

    public static Codec<OneOf<TFirst, TSecond>> Either<TFirst, TSecond>(Codec<TFirst> first, Codec<TSecond> second) => new(
        MessagePackType.Unknown,
        (ref Reader r) =>
        {
            var form = r.NextMessagePackType;
            bool isFirst = form == first.Form || (form == MessagePackType.Integer && first.Form == MessagePackType.Float);
            return isFirst ? new(true, first.Read(ref r), default) : new(false, default, second.Read(ref r));
        },
        (ref Writer w, OneOf<TFirst, TSecond> value) =>
        {
            if (value.IsFirst) first.Write(ref w, value.First!);
            else second.Write(ref w, value.Second!);
        });

    public static Codec<Batch<T>> BatchOf<T>(Codec<T> codec) where T : WireMap
    {
        Outcome<T> ReadOutcome(ref Reader r)
        {
            var ahead = r.CreatePeekReader();
            var head = Keys.Read(ref ahead, new Failure());
            if (head.Error is null) return new(head.Id, codec.Read(ref r), null);
            r.Skip();
            return new(head.Id, null, FootingException.From(head.Error));
        }
        var outcomes = ArrayOf(new Codec<Outcome<T>>(MessagePackType.Map, ReadOutcome, null!));
        return MapOf(() => new Batch<T>(outcomes));
    }

    private static object? ReadAny(ref Reader r, int depth)
    {
        if (depth > MaxDepth) throw new FormatException($"a value is more than {MaxDepth} deep");
        switch (r.NextMessagePackType)
        {
            case MessagePackType.Boolean: return r.ReadBoolean();
            case MessagePackType.Integer: return r.ReadInt64();
            case MessagePackType.Float: return r.ReadDouble();
            case MessagePackType.String: return r.ReadString();
            case MessagePackType.Array:
                var items = new object?[r.ReadArrayHeader()];
                for (int i = 0; i < items.Length; i++) items[i] = ReadAny(ref r, depth + 1);
                return items;
            case MessagePackType.Map:
                var map = new Dictionary<string, object?>();
                for (int left = r.ReadMapHeader(); left > 0; left--) map[r.ReadString()!] = ReadAny(ref r, depth + 1);
                return map;
            default:
                r.Skip();
                return null;
        }
    }

    private static void WriteAny(ref Writer w, object? value, int depth)
    {
        if (depth > MaxDepth) throw new ArgumentException($"a value is more than {MaxDepth} deep");
        switch (value)
        {
            case null: w.WriteNil(); break;
            case bool flag: w.Write(flag); break;
            case string text: w.Write(text); break;
            case float or double: w.Write(Convert.ToDouble(value, CultureInfo.InvariantCulture)); break;
            case sbyte or byte or short or ushort or int or uint or long or ulong:
                w.Write(Convert.ToInt64(value, CultureInfo.InvariantCulture));
                break;
            case Vec3 vector: Vec3.Write(ref w, vector); break;
            case Quat rotation: Quat.Write(ref w, rotation); break;
            case WireMap map: Keys.Write(ref w, map); break;
            case IDictionary map:
                w.WriteMapHeader(map.Count);
                foreach (DictionaryEntry entry in map)
                {
                    WriteAny(ref w, entry.Key, depth + 1);
                    WriteAny(ref w, entry.Value, depth + 1);
                }
                break;
            case ICollection items:
                w.WriteArrayHeader(items.Count);
                foreach (object? item in items) WriteAny(ref w, item, depth + 1);
                break;
            default: throw new ArgumentException($"a {value.GetType().Name} has no form in the protocol");
        }
    }
}
