// How the generated types are packed. Each has one Visit, which both reads and writes it.

using System;
using System.Buffers;
using MessagePack;

namespace Footing;

/// <summary>A map of the protocol. Keys that are null are left out, and unknown ones are ignored.</summary>
public abstract record WireMap
{
    private protected WireMap() { }

    internal virtual void Visit(ref Keys k) { }
}

/// <summary>An array whose places have names.</summary>
internal interface IWireRow
{
    /// <summary>Without the optional values at its end that are null.</summary>
    int Length { get; }

    void Visit(ref Values v);
}

internal delegate T Unpack<T>(ref MessagePackReader reader);

internal delegate void Pack<T>(ref MessagePackWriter writer, T value);

internal sealed class Codec<T>(MessagePackType form, Unpack<T> read, Pack<T> write)
{
    /// <summary>What it is packed as, which tells the choices of a OneOf apart.</summary>
    public readonly MessagePackType Form = form;
    public readonly Unpack<T> Read = read;
    public readonly Pack<T> Write = write;
}

/// <summary>One pass over a map's keys: to count them, to write them, or to read one.</summary>
internal ref struct Keys
{
    private enum Pass { Count, Write, Read, Done }

    private Pass pass;
    private int count;
    private ReadOnlySpan<byte> wanted;
    private MessagePackReader reader;
    private MessagePackWriter writer;

    public static void Write(ref MessagePackWriter writer, WireMap? map, string? world = null)
    {
        var keys = new Keys { writer = writer };
        for (keys.pass = Pass.Count; keys.pass <= Pass.Write; keys.pass++)
        {
            if (keys.pass == Pass.Write) keys.writer.WriteMapHeader(keys.count);
            keys.Key("world", world!, BasicCodecs.Text);
            map?.Visit(ref keys);
        }
        writer = keys.writer;
    }

    public static T Read<T>(ref MessagePackReader reader, T map) where T : WireMap
    {
        var keys = new Keys { reader = reader };
        for (int left = keys.reader.ReadMapHeader(); left > 0; left--)
        {
            var name = keys.reader.ReadStringSequence() ?? default;
            keys.wanted = name.IsSingleSegment ? name.First.Span : name.ToArray();
            keys.pass = Pass.Read;
            map.Visit(ref keys);
            if (keys.pass != Pass.Done) keys.reader.Skip();
        }
        reader = keys.reader;
        return map;
    }

    public T Key<T>(string name, T value, Codec<T> codec)
    {
        if (pass == Pass.Read && IsWanted(name))
        {
            pass = Pass.Done;
            return codec.Read(ref reader);
        }
        if (pass == Pass.Count && value is not null) count++;
        if (pass == Pass.Write && value is not null)
        {
            writer.Write(name);
            codec.Write(ref writer, value);
        }
        return value;
    }

    // The schema's names are ASCII.
    private readonly bool IsWanted(string name)
    {
        if (name.Length != wanted.Length) return false;
        for (int i = 0; i < name.Length; i++)
            if (name[i] != wanted[i]) return false;
        return true;
    }
}

/// <summary>One pass over a row's values.</summary>
internal ref struct Values
{
    private bool reading;
    private int left;
    private MessagePackReader reader;
    private MessagePackWriter writer;

    public static void Write<T>(ref MessagePackWriter writer, T row) where T : struct, IWireRow
    {
        writer.WriteArrayHeader(row.Length);
        var values = new Values { left = row.Length, writer = writer };
        row.Visit(ref values);
        writer = values.writer;
    }

    /// <summary>A later daemon's rows may be longer.</summary>
    public static T Read<T>(ref MessagePackReader reader) where T : struct, IWireRow
    {
        int length = reader.ReadArrayHeader();
        var values = new Values { reading = true, left = length, reader = reader };
        T row = default;
        row.Visit(ref values);
        for (; values.left > 0; values.left--) values.reader.Skip();
        reader = values.reader;
        return row;
    }

    public T Next<T>(T value, Codec<T> codec)
    {
        if (left == 0) return value;
        left--;
        if (!reading) codec.Write(ref writer, value);
        // Methods share their result's row, so a later daemon may give one another's optional place for something else.
        else if (default(T) is null && codec.Form == MessagePackType.Array && reader.NextMessagePackType != codec.Form) reader.Skip();
        else return codec.Read(ref reader);
        return value;
    }
}
